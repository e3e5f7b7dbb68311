// Command pretrain rebuilds the embedded models and the tables of their card. Run it from the repository's root.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/pretrained"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/datadir"
	"github.com/flare-operator/flare-operator/internal/source/files"
)

const (
	card       = "docs/pretrained.md"
	tableStart = "<!-- hack/pretrain writes from here -->\n"
	tableEnd   = "<!-- to here -->\n"

	regionHeader = "| Per region | Trained to | Tested | Flaring regions | TSS | BSS | AUC | Alarm above | Default gate |\n|---|---|---|---|---|---|---|---|---|\n"
	diskHeader   = "| Whole disk | Forecasts | Flaring | BSS | AUC | Under 0.05 | Of those, flaring |\n|---|---|---|---|---|---|---|\n"
)

func main() {
	data := flag.String("data", "", "directory that holds "+pretrained.SharpFile+" and "+pretrained.FlaresFile)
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
	reader := files.NewReader(dir)
	archive := source.Set{
		Sharp: reader.Sharp([]string{pretrained.SharpFile}), Flares: reader.Flares([]string{pretrained.FlaresFile}, files.FlareOptions{}),
	}
	regions, disks := regionHeader, diskHeader
	for _, name := range pretrained.Names {
		m, err := rebuild(ctx, name, archive)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		regions, disks = regions+regionRow(name, m), disks+diskRow(name, m.Disk)
	}
	return write(card, []byte(before+tableStart+"\n"+regions+"\n"+disks+"\n"+tableEnd+after))
}

func rebuild(ctx context.Context, name string, archive source.Set) (*model.Model, error) {
	m, err := pretrained.Rebuild(ctx, name, archive)
	if err != nil {
		return nil, err
	}
	log.Println(name, pretrained.Gate.Check(m).Message)
	encoded, err := m.Encode()
	if err != nil {
		return nil, err
	}
	return m, write("internal/model/pretrained/models/"+name+".json", encoded)
}

func write(path string, content []byte) error { return os.WriteFile(path, content, 0o600) }

func regionRow(name string, m *model.Model) string {
	v, gate := m.Validation, "fails"
	if pretrained.Gate.Check(m).Passed {
		gate = "passes"
	}
	day := func(t time.Time) string { return t.Format(time.DateOnly) }
	return fmt.Sprintf("| `%s` | %s | %s to %s | %d | %s | %s | %.3f | %.3f | %s |\n", name, day(m.Trained.End), day(v.Tested.Start), day(v.Tested.End),
		v.FlaringTestRegions, interval(v.TSS), interval(*v.BSS), v.AUC.Value, m.AlarmProbability(), gate)
}

func diskRow(name string, d *model.DiskSkill) string {
	if d == nil {
		return fmt.Sprintf("| `%s` | no stage | | | | | |\n", name)
	}
	var under model.AllClears
	for _, clears := range d.AllClears {
		if clears.Below == 0.05 {
			under = clears
		}
	}
	return fmt.Sprintf("| `%s` | %d | %d | %s | %.3f | %d | %d |\n", name, d.Forecasts, d.Flaring, interval(d.BSS), d.AUC.Value, under.Given, under.Wrong)
}

func interval(e skill.Estimate) string {
	return fmt.Sprintf("%.3f [%.2f, %.2f]", e.Value, e.Low, e.High)
}
