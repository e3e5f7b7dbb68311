// Command pretrain rebuilds the embedded models and the tables of their card. Run it from the repository's root.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/model/pretrained"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/source/datadir"
	"github.com/flare-operator/flare-operator/internal/source/files"
)

const (
	card       = "docs/explanation/pretrained.md"
	tableStart = "<!-- hack/pretrain writes from here -->\n"
	tableEnd   = "<!-- to here -->\n"

	regionHeader = "| Classifier, per patch | Flaring regions | TSS | BSS | AUC | Alarm above | Default gate |\n|---|---|---|---|---|---|---|\n"
	diskHeader   = "| Whole disk | Forecasts | Flaring | BSS | AUC | Default limit | All-clears | Of those, wrong |\n|---|---|---|---|---|---|---|---|\n"
)

func main() {
	data := flag.String("data", "", "directory that holds the archive, such as "+pretrained.SharpFile)
	flag.Parse()
	log.SetFlags(0)
	if err := run(context.Background(), *data); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, data string) error {
	if data == "" {
		return errors.New("name the archive's directory with -data")
	}
	page, err := os.ReadFile(card)
	if err != nil {
		return fmt.Errorf("%w; run this from the repository's root", err)
	}
	before, rest, _ := strings.Cut(string(page), tableStart)
	_, after, found := strings.Cut(rest, tableEnd)
	if !found {
		return fmt.Errorf("%s has lost the comments around its tables", card)
	}
	dir, err := datadir.Open(data)
	if err != nil {
		return err
	}
	views, err := pretrained.Rebuild(ctx, pretrained.Archive(files.NewReader(dir)))
	if err != nil {
		return err
	}
	regions, disks := regionHeader, diskHeader
	for _, name := range pretrained.Names {
		encoded, err := views[name].Encode()
		if err == nil {
			err = write("internal/model/pretrained/models/"+name+".json", encoded)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		regions, disks = regions+regionRow(name, views[name]), disks+diskRow(name, views[name])
	}
	return write(card, []byte(before+tableStart+"\n"+regions+"\n"+disks+"\n"+cellTable(views[pretrained.Main])+"\n"+tableEnd+after))
}

func write(path string, content []byte) error { return os.WriteFile(path, content, 0o600) }

func regionRow(name string, m *model.Model) string {
	v, gate := m.Validation, "fails"
	if pretrained.Gate.Check(m).Passed {
		gate = "passes"
	}
	return fmt.Sprintf("| `%s` | %d | %s | %s | %.3f | %.3f | %s |\n", name,
		v.FlaringTestRegions, interval(v.TSS), interval(*v.BSS), v.AUC.Value, m.AlarmProbability(), gate)
}

func diskRow(name string, m *model.Model) string {
	d := m.Disk
	record := d.AllClears[slices.IndexFunc(d.AllClears, func(a model.AllClears) bool { return a.Below == forecast.DefaultLimit(m.Target) })]
	return fmt.Sprintf("| `%s` | %d | %d | %s | %.3f | %g | %d | %d |\n",
		name, d.Forecasts, d.Flaring, interval(d.BSS), d.AUC.Value, record.Below, record.Given, record.Wrong)
}

// cellTable compares the bases on the next day.
func cellTable(m *model.Model) string {
	table := "| BSS for the next 24 h, from | Forecasts | C1.0+ | M1.0+ | M5.0+ | X1.0+ |\n|---|---|---|---|---|---|\n"
	for _, basis := range m.Bases {
		cells := slices.DeleteFunc(slices.Clone(basis.Cells), func(c outlook.CellSkill) bool { return c.Window != outlook.Hours(0, 24) })
		table += fmt.Sprintf("| %s | %d |", strings.Join(basis.Basis.Names(), ", "), cells[0].Forecasts)
		for _, cell := range cells {
			table += fmt.Sprintf(" %.3f |", cell.BSS)
		}
		table += "\n"
	}
	return table
}

func interval(e skill.Estimate) string {
	return fmt.Sprintf("%.3f [%.2f, %.2f]", e.Value, e.Low, e.High)
}
