package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/cli/embedded"
	"github.com/flare-operator/flare-operator/internal/cli/report"
	"github.com/flare-operator/flare-operator/internal/cli/serve"
	"github.com/flare-operator/flare-operator/internal/forecast/backtest"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
)

type backtester struct {
	replay
	csv, outlook, answers, swpc string
	windows                     windows
}

func backtestCommand() *cobra.Command {
	var options backtester
	command := &cobra.Command{
		Use:   "backtest -f FILE... --from TIME --to TIME",
		Short: "Replay a forecast's schedule over the past, and print its skill",
		Long: "Replay a forecast's schedule over the past, and print its skill.\n\n" +
			"It trains the manifests' model, and then issues every slot with the code that the operator uses.",
		Example: `  flare backtest -f operational.yaml --data-dir data --from 2015-01-01 --to 2016-01-01 --csv 2015.csv

  # With the records as late as the live feed's
  flare backtest -f operational.yaml --data-dir data --from 2015-01-01 --to 2016-01-01 --delay 80m

  # Choose a limit, if a wrong all-clear costs 30 times as much as a needless wait
  flare backtest -f operational.yaml --data-dir data --from 2015-01-01 --to 2016-01-01 --cost-ratio 30 --swpc swpc_daily.csv --report 2015.html

  # Every class and window, and the UTC day that follows a forecast of 22:00
  flare backtest -f outlook.yaml --data-dir data --from 2020-01-01 --to 2025-01-01 --outlook cells.csv --window 2h..26h`,
		RunE: options.start,
	}
	options.addFlags(command)
	flags := command.Flags()
	flags.StringVar(&options.csv, "csv", "", "write issuedAt,harp,noaa,probability,alarm,flared to this file")
	flags.StringVar(&options.answers, "answers", "", "write issuedAt,answer,reason,probability,flared to this file")
	flags.StringVar(&options.outlook, "outlook", "", "write issuedAt,class,fromHours,toHours,probability,flared,basis to this file")
	flags.Var(&options.windows, "window", "a further window for --outlook, such as 2h..26h; may be repeated")
	flags.Float64Var(&options.plan.CostRatio, "cost-ratio", 0, "find the best limit if one wrong all-clear costs as much as so many needless waits")
	flags.StringVar(&options.swpc, "swpc", "", "score SWPC's past forecasts too, from a table with date and columns such as m_day1")
	flags.StringVar(&options.report, "report", "", "also write an HTML report to this file")
	_, _ = command.MarkFlagRequired("from"), command.MarkFlagRequired("to") // defined above
	return command
}

func (b *backtester) start(command *cobra.Command, more []string) error {
	if err := b.checkFlags(command); err != nil {
		return err
	}
	manifests, err := b.manifests(command, more)
	if err != nil {
		return err
	}
	names := namesOf(manifests, v1alpha1.KindForecast)
	if len(names) != 1 {
		return errors.New("a backtest needs exactly one FlareForecast; add one, or choose one with --forecast")
	}
	if err := b.readSWPC(command.Context()); err != nil {
		return fmt.Errorf("--swpc: %w", err)
	}
	return b.train(command, manifests, func(command *cobra.Command, installation *embedded.Installation, forecasts map[string]*v1alpha1.FlareForecast) error {
		return b.backtest(command, installation, forecasts[names[0]])
	})
}

func (b *backtester) checkFlags(command *cobra.Command) error {
	taken := map[string]string{}
	for _, flag := range []string{"csv", "answers", "outlook", "report"} {
		path := command.Flag(flag).Value.String()
		if err := checkOutput(path); err != nil {
			return fmt.Errorf("--%s: %w", flag, err)
		}
		if other := taken[path]; other != "" && path != "" {
			return fmt.Errorf("--%s and --%s name the same file; give each its own", other, flag)
		}
		taken[path] = flag
	}
	if ratio := b.plan.CostRatio; command.Flag("cost-ratio").Changed && !(ratio >= 1 && ratio <= 1e4) {
		return errors.New("--cost-ratio must be from 1 to 10000: how many needless waits one wrong all-clear is worth")
	}
	if b.outlook == "" && len(b.windows) > 0 {
		return errors.New("--window adds rows to the file of --outlook; give that too")
	}
	return nil
}

func (b *backtester) readSWPC(ctx context.Context) error {
	if b.swpc == "" {
		return nil
	}
	table, err := os.ReadFile(b.swpc)
	if err == nil {
		b.plan.NOAA, err = backtest.ReadNOAA(ctx, b.swpc, bytes.NewReader(table), b.plan.Period)
	}
	return err
}

func (b *backtester) backtest(command *cobra.Command, installation *embedded.Installation, forecast *v1alpha1.FlareForecast) error {
	plan, trained, err := b.planFor(command.Context(), installation, forecast)
	if err != nil {
		return fmt.Errorf("%s: %w", shortName(forecast), err)
	}
	cells, err := backtest.OutlookCells(b.windows, plan.Model.Reach())
	if err != nil {
		return fmt.Errorf("--window: %w", err)
	}
	if b.outlook != "" && !plan.Model.HasOutlook() {
		return errors.New("--outlook: the model has none; its notes say why")
	}
	result, err := backtest.Run(command.Context(), plan)
	if err != nil {
		return err
	}
	out := command.OutOrStdout()
	for _, file := range []struct {
		path  string
		write func(io.Writer) error
	}{
		{b.csv, result.WriteCSV}, {b.answers, result.WriteAnswers}, {b.outlook, func(w io.Writer) error { return result.WriteOutlook(w, cells) }},
		{b.report, func(w io.Writer) error {
			return writeBacktestReport(command.Context(), w, installation, trained, report.Backtest{Name: forecast.Name, Result: result})
		}},
	} {
		if file.path == "" {
			continue
		}
		if err := streamOutput(command, file.path, file.write); err != nil {
			return err
		}
		if file.path == "-" {
			out = command.ErrOrStderr()
		}
	}
	summary := fmt.Sprintf("%s with revision %s: %d slots, %d of them without fresh data", result.Target, result.ModelDigest.Short(), result.Slots, result.NotFresh)
	_, err = fmt.Fprint(out, heading(forecast, result.Summary.Simulated, summary)[1:], describeVerification(convert.Verification(result.Summary, time.Now())),
		describeAnswers(result))
	return err
}

func writeBacktestReport(ctx context.Context, w io.Writer, installation *embedded.Installation, trained *v1alpha1.FlareModel, replayed report.Backtest) error {
	reached, err := connect(installation.Server.Config)
	if err != nil {
		return err
	}
	page, _ := serve.New(reached, time.Now).Report(ctx, []v1alpha1.Object{trained}) // the page itself says what it lacks
	page.Backtest = &replayed
	return report.Write(w, page)
}

// describeAnswers shows why the answers were what they were, and what other limits would have given.
func describeAnswers(result backtest.Result) string {
	share := func(slots int) string { return fmt.Sprintf("%.1f%%", 100*float64(slots)/float64(result.Slots)) }
	rows := [][]string{{"ANSWER", "REASON", "SLOTS", "SHARE"}}
	for _, count := range result.Reasons {
		rows = append(rows, []string{string(count.Answer), string(count.Reason), fmt.Sprint(count.Slots), share(count.Slots)})
	}
	text := "\n" + formatRows(rows)
	if len(result.Limits) == 0 {
		return text
	}
	rows = [][]string{{"LIMIT", "CLEAR", "WRONG", "SEPARATE MISSES", "LONGEST WAIT"}}
	if result.CostRatio > 0 {
		rows[0] = append(rows[0], "COST")
	}
	for _, limit := range result.Limits {
		name := fmt.Sprint(limit.Below)
		if limit.Below == result.Below {
			name += " (in use)"
		}
		row := []string{name, share(limit.Clear), fmt.Sprint(limit.Wrong), fmt.Sprint(limit.Misses), fmt.Sprintf("%.1f days", limit.LongestWait.Hours()/24), fmt.Sprintf("%.2f", limit.Cost)}
		rows = append(rows, row[:len(rows[0])])
	}
	return text + "\n" + formatRows(rows) + result.Advice() + "\n"
}
