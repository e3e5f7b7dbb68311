package report

import (
	"fmt"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast/backtest"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
)

// Backtest is a FlareForecast's schedule, replayed over the past.
type Backtest struct {
	Name string
	backtest.Result
}

func (b Backtest) describe() article {
	p := painter{simulated: b.Summary.Simulated}
	a := article{ID: "backtest", Kind: "Backtest", Title: b.Name, Simulated: p.simulated, Status: status{
		Tone: unknown, Headline: "A replay of the past, which says nothing of today",
		Text: []string{fmt.Sprintf("%s with revision %s, from %s to %s: %s slots, %s of them without fresh data.", b.Target, b.ModelDigest.Short(),
			moment(b.Answers[0].Slot), moment(b.Answers[b.Slots-1].Slot), count(b.Slots), count(b.NotFresh))},
	}}
	if len(b.Limits) > 0 {
		a.Sections = append(a.Sections, b.limits(p))
	}
	a.Sections = append(a.Sections, b.reasons(), b.skill(p))
	addFiles(a.Sections, p.simulated)
	return a
}

func (b Backtest) limits(p painter) section {
	numbers := table{Head: []string{"Limit", "Slots", "Clear", "Wrong", "Separate misses", "Longest wait (days)"}}
	shown := table{Head: []string{"Limit", "Time clear", "Wrong all-clears", "Separate misses", "Longest wait", "Cost"}}
	terms := []fact{{"Misses", "Wrong all-clears that are a horizon or more apart, and so missed different flares"}, {"Cost", "1 is the cost of never giving an all-clear"}}
	if b.CostRatio == 0 {
		shown.Head, terms = shown.Head[:5], terms[:1]
	}
	var names []string
	for _, l := range b.Limits {
		name, days := quantity(l.Below), fmt.Sprintf("%.1f", l.LongestWait.Hours()/24)
		numbers.add(name, plain(b.Slots), plain(l.Clear), plain(l.Wrong), plain(l.Misses), days)
		if l.Below == b.Below {
			name += " (in use)"
		}
		names = append(names, name)
		shown.add([]string{name, share(l.Clear, b.Slots), count(l.Wrong), count(l.Misses), days + " days", fmt.Sprintf("%.2f", l.Cost)}[:len(shown.Head)]...)
	}
	return section{Title: "Choosing a limit", Text: []string{b.Advice()}, Tables: []table{shown}, Terms: terms, Figures: []figure{{
		Title: "Limits", Tables: []table{numbers}, Caption: "A higher limit gives more all-clears, and more wrong ones.",
		Panels: []panel{
			p.counts("All-clears under each limit", "Slots", names, each(b.Limits, func(l backtest.Limit) int { return l.Clear })),
			p.counts("Wrong all-clears under each limit", "Slots", names, each(b.Limits, func(l backtest.Limit) int { return l.Wrong })),
		},
	}}}
}

func (b Backtest) reasons() section {
	counts := table{Head: []string{"Answer", "Reason", "Slots", "Share"}, Words: true}
	for _, r := range b.Reasons {
		counts.add(string(r.Answer), string(r.Reason), count(r.Slots), share(r.Slots, b.Slots))
	}
	return section{Title: "The answers", Tables: []table{counts}, Text: []string{
		"NotClear means that a flare was too likely, or in progress. Unknown means that the evidence did not allow an all-clear under any limit.",
	}}
}

func (b Backtest) skill(p painter) section {
	s := b.Summary
	sec := p.verified("Skill", convert.Verification(s, time.Now()), fmt.Sprintf("The scores cover the %s forecasts whose outcome is known.", count(s.Forecasts)))
	for i := range sec.Figures {
		sec.Figures[i].Title = "Baselines"
	}
	cells := table{Caption: "The outlook's BSS. SWPC is compared on the UTC days that it forecast.", Head: []string{"Flare", "Ours", "Ours on those days", "SWPC"}, Stacked: true}
	for _, c := range s.Outlook {
		ours, theirs := "–", "–"
		if c.SWPC != nil {
			ours, theirs = overRegions.format(c.SWPC.Ours), overRegions.format(c.SWPC.Theirs)
		}
		cells.add(fmt.Sprintf("%s+ on day %d", c.Class, c.Day), overRegions.format(c.BSS), ours, theirs)
	}
	sec.Tables = append(sec.Tables, filled(cells)...)
	if s.Disk != nil {
		sec.Text, sec.Figures = append(sec.Text, calibration(s.Disk.Reliability)), append(sec.Figures, p.reliability("Backtest", "Forecasts", s.Disk.Reliability))
	}
	return sec
}
