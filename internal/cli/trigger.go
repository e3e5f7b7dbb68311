package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"k8s.io/apimachinery/pkg/types"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
)

func triggerCommand() *cobra.Command {
	var flags clusterFlags
	var timeout time.Duration
	var testMessage bool
	command := &cobra.Command{
		Use:   "trigger FORECAST | KIND/NAME",
		Short: "Issue a forecast, retrain a model or rebuild a dataset now, and print the result",
		Example: `  flare trigger hourly
  flare trigger dataset/cycle25 --timeout 0
  flare trigger hourly --test-message`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, names []string) error {
			reached, objects, err := flags.find(command.Context(), v1alpha1.KindForecast, names...)
			if err != nil {
				return err
			}
			if testMessage {
				return reached.sendTestMessage(command, objects[0], timeout)
			}
			if err := reached.request(command.Context(), objects[0]); err != nil || timeout == 0 {
				return err
			}
			if err := reached.awaitRequest(command, objects[0], timeout); err != nil {
				return err
			}
			if err := printTables(command, reached, objects); err != nil {
				return err
			}
			return problems(objects)
		},
	}
	flags.add(command)
	command.Flags().DurationVar(&timeout, "timeout", 5*time.Minute, "how long to wait for the result; 0 only asks")
	command.Flags().BoolVar(&testMessage, "test-message", false, "instead, send a test message to the forecast's receivers")
	return command
}

func (c *cluster) request(ctx context.Context, object v1alpha1.Object) error {
	if v1alpha1.Condition(object, v1alpha1.ConditionReady).Reason == v1alpha1.ReasonSuspended {
		return fmt.Errorf("%s is suspended; remove spec.suspend first", shortName(object))
	}
	return c.annotate(ctx, object, v1alpha1.ReconcileAnnotation)
}

// annotate gives an annotation a new value.
func (c *cluster) annotate(ctx context.Context, object v1alpha1.Object, name string) error {
	patch := fmt.Appendf(nil, `{"metadata": {"annotations": {%q: %q}}}`, name, time.Now().UTC().Format(time.RFC3339Nano))
	return c.client.Patch(ctx, object, client.RawPatch(types.MergePatchType, patch))
}

func (c *cluster) awaitRequest(command *cobra.Command, object v1alpha1.Object, timeout time.Duration) error {
	progress := newProgress(command.ErrOrStderr())
	defer progress.clear()
	err := wait.PollUntilContextTimeout(command.Context(), 100*time.Millisecond, timeout, false, func(ctx context.Context) (bool, error) {
		if err := c.client.Get(ctx, client.ObjectKeyFromObject(object), object); err != nil {
			return false, err
		}
		progress.observe(object)
		_, pending := v1alpha1.Request(object)
		return !pending && v1alpha1.Condition(object, v1alpha1.ConditionReady).Status != metav1.ConditionUnknown, nil
	})
	if wait.Interrupted(err) {
		return fmt.Errorf("the request stands, but the operator has not finished it; %s last said: %s",
			shortName(object), v1alpha1.Condition(object, v1alpha1.ConditionReady).Message)
	}
	return err
}

// sendTestMessage waits until each receiver has accepted the message or failed.
func (c *cluster) sendTestMessage(command *cobra.Command, object v1alpha1.Object, timeout time.Duration) error {
	forecast, ok := object.(*v1alpha1.FlareForecast)
	if !ok || len(forecast.Spec.Notify) == 0 {
		return fmt.Errorf("%s has no receivers; name some in a forecast's spec.notify", shortName(object))
	}
	if err := c.annotate(command.Context(), object, v1alpha1.TestMessageAnnotation); err != nil || timeout == 0 {
		return err
	}
	state := &forecast.Status.Notifications
	waiting := func(to v1alpha1.Delivery) bool { return to.Delivered < state.Sequence && to.Error == "" }
	err := wait.PollUntilContextTimeout(command.Context(), 500*time.Millisecond, timeout, false, func(ctx context.Context) (bool, error) {
		err := c.client.Get(ctx, client.ObjectKeyFromObject(object), object)
		return state.LastHandledTest == forecast.Annotations[v1alpha1.TestMessageAnnotation] && !slices.ContainsFunc(state.Receivers, waiting), err
	})
	if err != nil {
		return fmt.Errorf("the request stands, but the message has not been delivered yet: %w", err)
	}
	for _, to := range state.Receivers {
		if to.Error != "" {
			err = errors.Join(err, fmt.Errorf("%s: %s", to.Name, to.Error))
		} else {
			fmt.Fprintf(command.OutOrStdout(), "%s: delivered\n", printable(string(to.Name)))
		}
	}
	return err
}
