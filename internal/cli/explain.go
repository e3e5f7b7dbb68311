package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/export"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/kube/allclear"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/kube/operator"
	"github.com/flare-operator/flare-operator/internal/solar"
)

type explainer struct {
	exporter
	clock  operator.Options
	output outputFormat
}

// explanation is the forecast that was in force at a time.
type explanation struct {
	At time.Time `json:"at"`
	// Answer and Why are what the forecast still meant by then.
	Answer   forecast.Answer `json:"answer"`
	Why      string          `json:"why"`
	Forecast ledger.Entry    `json:"forecast"`
	// Inputs are the whole Sun's, by name.
	Inputs map[string]float64 `json:"inputs,omitempty"`
	// Outcome and Flares are what verification has found in the forecast's window.
	Outcome verify.Outcome `json:"outcome"`
	Flares  solar.Flares   `json:"flares,omitempty"`
	Notes   []string       `json:"notes,omitempty"`

	object *v1alpha1.FlareForecast
	// regions follows the predictions, if they were verified.
	regions []verify.RegionCase
}

func explainCommand() *cobra.Command {
	var options explainer
	command := &cobra.Command{
		Use:   "explain FORECAST --at TIME",
		Short: "Print the forecast that was in force at a time, what it rested on, and what came",
		Example: `  flare explain hourly --at 2027-01-01T14:30:00Z

  # A ledger outlives its object, and needs no cluster
  flare explain hourly --at 2027-01-01T14:30:00Z --store flare-store -o json`,
		Args: cobra.ExactArgs(1),
		RunE: options.run,
	}
	options.cluster.add(command)
	command.Flags().StringVar(&options.clock.At, "at", "", "the time to explain (default: now)")
	command.Flags().StringVar(&options.store, "store", "", "read the ledger from this store instead of a cluster")
	command.Flags().VarP(&options.output, "output", "o", "print all that was recorded, as json or yaml")
	return command
}

func (e *explainer) run(command *cobra.Command, names []string) error {
	kind, name, nameErr := parseName(v1alpha1.KindForecast, names[0])
	at, clockErr := e.clock.Start()
	if err := cmp.Or(nameErr, clockErr); err != nil {
		return err
	}
	if kind != v1alpha1.KindForecast {
		return fmt.Errorf("%s is not a forecast; `flare report` describes a model", names[0])
	}
	at = cmp.Or(at, time.Now().UTC().Truncate(time.Second))
	var book export.Book
	stored := func(from ledger.Ledger) export.Parts {
		return export.InForce(command.Context(), e.namespace(), from, at)
	}
	err := e.withLedger(command.Context(), name, inForceQuery(at), stored, func(parts export.Parts) (err error) {
		book, err = export.Collect(parts)
		return err
	})
	if err != nil || len(book.Entries) != 1 {
		return cmp.Or(err, fmt.Errorf("%s had issued no forecast by %s", name, at.Format(time.RFC3339)))
	}
	explained := explain(book, at)
	return e.output.write(command, explained, explained.describe())
}

// explain takes a book of one entry.
func explain(book export.Book, at time.Time) explanation {
	entry := book.Entries[0]
	x := explanation{At: at, Forecast: entry, object: &v1alpha1.FlareForecast{}, Inputs: map[string]float64{}}
	x.object.Name = book.Name
	convert.Show(x.object, entry)
	if status := &x.object.Status; entry.Clearance.Answer == forecast.Clear && status.WatchedUntil != nil && !at.Before(status.WatchedUntil.Time) {
		x.Notes = append(x.Notes, "After "+stamp(status.WatchedUntil)+" this all-clear stood only while the operator renewed its lease, which the ledger does not record.")
		status.AllClearUntil, status.WatchedUntil = status.FreshUntil, nil
	}
	verdict := allclear.Judge(x.object, allclear.Question{Now: at, AllowSimulated: true})
	x.Answer, x.Why = verdict.Answer, verdict.Why
	if names := entry.InputNames(); entry.Disk != nil && len(names) == len(entry.Disk.Inputs) {
		for i, name := range names {
			x.Inputs[name] = entry.Disk.Inputs[i]
		}
	}

	window := entry.Target.Window(entry.IssuedAt)
	x.Flares, x.Outcome = slices.DeleteFunc(slices.Clone(book.Flares.Within(window)), func(flare solar.Flare) bool { return !entry.Target.Includes(flare) }),
		solar.Flaring{Own: book.Flares}.Label(entry.Target, window, book.Coverage)
	if i := slices.IndexFunc(book.Outcomes, func(c verify.Case) bool { return c.Slot.Equal(entry.Slot) }); i >= 0 {
		x.Outcome, x.regions = book.Outcomes[i].Outcome, book.Outcomes[i].Regions
	}
	for _, key := range book.Damaged {
		x.Notes = append(x.Notes, key+" is damaged, so what came may be incomplete.")
	}
	return x
}

func (x explanation) describe() string {
	entry, status := x.Forecast, x.object.Status.Forecast
	chance := "none"
	if status.Probability != nil {
		chance = fmt.Sprintf("%s (%g)", solar.Percent(*status.Probability), *status.Probability)
	}
	facts := [][]string{
		{"Issued", fmt.Sprintf("%s (%s), as %s: %s", stamp(status.IssuedAt), entry.Trigger, answerWords[entry.Clearance.Answer], entry.Clearance.Reason)},
		{"Target", status.Target + " until " + stamp(status.ValidUntil)},
		{"Probability", chance},
		{"Limit", fmt.Sprint(entry.Clearance.Below)},
		{"Model", string(entry.ModelDigest)},
		{"Basis", entry.Basis.String()},
		{"Data", describeSources(status)},
		{"What came", x.describeOutcome()},
	}
	title := fmt.Sprintf("At %s, %s. %s", x.At.Format(time.RFC3339), answerWords[x.Answer], x.Why)
	text := heading(x.object, entry.Simulated, title)[1:] + "\n" + formatRows(facts) + describeOutlook(status.Outlook)
	return text + x.describeRegions() + x.describeInputs() + notes(slices.Concat(entry.Notes, x.Notes))
}

func (x explanation) describeOutcome() string {
	var flares []string
	for _, flare := range x.Flares {
		text := fmt.Sprintf("%s at %s", flare.ClassOn(x.Forecast.Target.Scale), flare.Peak.UTC().Format(time.RFC3339))
		if flare.Region != 0 {
			text += fmt.Sprint(" from ", flare.Region)
		}
		flares = append(flares, text)
	}
	switch {
	case len(flares) > 0:
		return "Flared: " + strings.Join(flares, ", ")
	case x.Outcome.Known():
		return string(x.Outcome)
	}
	return "Not known: verification has no flare list that covers the window"
}

func (x explanation) describeRegions() string {
	status := x.object.Status.Forecast
	var regions []map[string]string
	var legend string
	for i, predicted := range status.Predictions {
		cells := predictionCells(predicted)
		var drivers []string
		for _, driver := range x.Forecast.Predictions[i].Drivers {
			drivers = append(drivers, fmt.Sprintf("%s %+.1f", driver.Feature, driver.Effect))
			legend = "Beside each driver is how far it alone moves the log odds, or the score, from a typical region's.\n"
		}
		if cells["DRIVERS"] = strings.Join(drivers, ", "); i < len(x.regions) {
			cells["CAME"] = string(x.regions[i].Outcome)
		}
		regions = append(regions, cells)
	}
	return formatColumns([]string{"REGION", "HARP", "LOCATION", "SPOTS", "PROBABILITY", "SCORE", "ALARM", "CAME", "DRIVERS", "WHY"}, regions) + legend +
		describeRegions(v1alpha1.Forecast{Unscored: status.Unscored}, "REGION", "HARP", "LOCATION", "WHY")
}

// describeInputs has a table for the whole Sun, and one with a column for each patch.
func (x explanation) describeInputs() (text string) {
	if len(x.Inputs) > 0 {
		rows := [][]string{{"INPUT", "WHOLE SUN"}}
		for _, name := range x.Forecast.InputNames() {
			rows = append(rows, []string{name, fmt.Sprintf("%.4g", x.Inputs[name])})
		}
		text = "\n" + formatRows(rows)
	}
	rows := [][]string{{"INPUT"}}
	for _, feature := range x.Forecast.Features {
		rows = append(rows, []string{string(feature)})
	}
	for _, predicted := range x.Forecast.Predictions {
		if len(predicted.Values) != len(x.Forecast.Features) {
			continue // it has no patch
		}
		rows[0] = append(rows[0], predicted.Name())
		for i, value := range predicted.Values {
			rows[i+1] = append(rows[i+1], fmt.Sprintf("%.4g", value))
		}
	}
	if len(rows) == 1 || len(rows[0]) == 1 {
		return text
	}
	return text + "\n" + formatRows(rows)
}
