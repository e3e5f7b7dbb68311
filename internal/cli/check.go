package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/flare-operator/flare-operator/internal/source/upstream"
)

func (r *run) checkServices(command *cobra.Command) error {
	now, err := r.Clock()
	if err != nil {
		return err
	}
	resolver, err := r.Resolver(upstream.Options{Now: now})
	if err != nil {
		return err
	}
	services, err := resolver.Services()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(upstream.Live(command.Context()), 50*time.Second, errors.New("no answer within 50 s"))
	defer cancel()
	summaries, failures := make([]string, len(services)), make([]error, len(services))
	var checking sync.WaitGroup
	for i, service := range services {
		checking.Go(func() { summaries[i], failures[i] = service.Check(ctx) })
	}
	checking.Wait()

	rows, failed := [][]string{{"SERVICE", "RESULT", "REPLY"}}, 0
	for i, service := range services {
		if failures[i] == nil {
			rows = append(rows, []string{service.Name, "ok", summaries[i]})
			continue
		}
		failed++
		rows = append(rows, []string{service.Name, "FAILED", strings.TrimSpace(fmt.Sprint(failures[i], " ", summaries[i]))})
	}
	if _, err := fmt.Fprint(command.OutOrStdout(), formatRows(rows)); err != nil || failed == 0 {
		return err
	}
	return fmt.Errorf("%d of %d services failed the check", failed, len(services))
}
