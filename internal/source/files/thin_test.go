package files_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/files"
)

// unthinned asks for every value, whatever the query.
type unthinned struct{ source.Sharp }

func (u unthinned) Records(ctx context.Context, _ source.Query) (*solar.Archive, error) {
	return u.Sharp.Records(ctx, source.Query{})
}

// flawedRecords has three patches over four days, in order of time, with every kind of flaw and some repeats.
func flawedRecords(random *rand.Rand) []string {
	var rows []string
	for i := range 3 * 480 {
		cells := []any{1 + i%3, solar.TAI(utc(14, 0, 12*(i/3), 0).Unix()), 11158 + i%3, 55 + random.IntN(8), 0, i, i}
		switch random.IntN(14) {
		case 0:
			continue
		case 1:
			cells[3] = ""
		case 2:
			cells[4] = 0x10000
		case 3:
			cells[5] = -9999
		case 4:
			cells[6] = ""
		}
		rows = append(rows, fmt.Sprintf("%v,%v,%v,0,%v,%v,%v,%v\n", cells...))
		if random.IntN(50) == 0 {
			rows = append(rows, rows[random.IntN(len(rows))])
		}
	}
	return rows
}

func TestUnreadValuesChangeNoDataset(t *testing.T) {
	const header = "HARPNUM,T_REC,NOAA_AR,LAT_FWT,LON_FWT,QUALITY,USFLUX,MEANJZH\n"
	const flares = "peak,class,ar\n2011-02-13T00:00:00Z,C1,0\n2011-02-15T01:56:00Z,X2.2,11158\n2011-02-20T00:00:00Z,C1,0\n"
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 12 {
		rows := flawedRecords(random)
		if round%4 == 3 {
			random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		}
		contents := []string{flares, header + strings.Join(rows[:900], ""), header + strings.Join(rows[800:], "")}
		spec := dataset.Spec{
			Sampling: dataset.Operational, Cadence: time.Duration(1+round%3) * time.Hour, MaxAngle: 60,
			Period: solar.Period{Start: utc(14, 5, round*5, 0), End: utc(17, 5, round*5, 0)},
			Target: solar.Target{Class: solar.ClassM, Horizon: 24 * time.Hour, Scale: solar.ScaleAsReported},
		}
		reader := readerOf(t, contents...)
		sources := source.Set{Sharp: reader.Sharp([]string{"[bc].csv"}), Flares: reader.Flares([]string{"a.csv"}, files.FlareOptions{})}
		got, err := dataset.Build(t.Context(), spec, sources)
		check(t, err)
		sources.Sharp = unthinned{sources.Sharp}
		want, err := dataset.Build(t.Context(), spec, sources)
		check(t, err)
		wantEqual(t, got, want)
	}
}

func TestOnlyASampledQueryLeavesValuesUnread(t *testing.T) {
	sharp := readerOf(t, "HARPNUM,T_REC,USFLUX\n1,2011-02-15 00:36,1\n1,2011-02-15 00:48,2\n1,2011-02-15 01:00,\n").Sharp(everyFile)
	sampled, err := sharp.Records(t.Context(), source.Query{Step: time.Hour, MaxAngle: 70})
	check(t, err)
	wantEqual(t, fmt.Sprint(sampled.Tracks[0].Values), "[2 NaN]")
	wantEqual(t, sampled.Tracks[0].Flaw(0, 70), solar.NotSampled)
	whole, err := sharp.Records(t.Context(), source.Query{})
	check(t, err)
	wantEqual(t, fmt.Sprint(whole.Tracks[0].Values), "[1 2 NaN]")
}
