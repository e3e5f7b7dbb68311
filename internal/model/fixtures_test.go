package model

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// smallGrid keeps the tests of all four algorithms quick.
var smallGrid = Grid{C: []float64{0.1, 10}, Gamma: []float64{0.1}, Neighbors: []int{5, 15}, Trees: []int{10, 30}}

func year(y int) time.Time { return time.Date(y, time.January, 1, 0, 0, 0, 0, time.UTC) }

// invented spreads HARPs of ten daily rows over 2011 to 2014, in pairs that share a group. A row
// flares with probability sigmoid(2·size + baseLogOdds). USFLUX and TOTUSJH both measure size,
// R_VALUE does so poorly, and SHRGT45 is noise.
func invented(seed uint64, harps int, baseLogOdds float64) *dataset.Dataset {
	random := rand.New(rand.NewPCG(seed, 0))
	d := &dataset.Dataset{Summary: dataset.Summary{
		Sampling: dataset.Operational, Simulated: true, MaxAngle: 70,
		Target:   solar.Target{Class: solar.ClassM, Horizon: 24 * time.Hour, Scale: solar.ScaleCurrent},
		Features: []solar.Feature{"SHRGT45", "USFLUX", "R_VALUE", "TOTUSJH"},
	}}
	for harp := range harps {
		first, typical := year(2011).Add(year(2015).Sub(year(2011))/time.Duration(harps)*time.Duration(harp)), random.NormFloat64()
		for day := range 10 {
			size := typical + 0.3*random.NormFloat64()
			d.Values = append(d.Values, random.Float64(), 1e21*math.Exp(size), size+2*random.NormFloat64(), 100*math.Exp(size+0.1*random.NormFloat64()))
			d.Labels = append(d.Labels, random.Float64() < sigmoid(2*size+baseLogOdds))
			d.HARPs, d.Groups = append(d.HARPs, solar.HARP(harp)), append(d.Groups, solar.HARP(harp/2*2))
			d.Times = append(d.Times, solar.InstantOf(first.AddDate(0, 0, day)))
		}
	}
	return d
}

func common() *dataset.Dataset { return invented(1, 200, -3) }

func rare() *dataset.Dataset { return invented(1, 300, -5.5) }

func table() *dataset.Dataset {
	d := invented(1, 50, -2)
	d.Sampling, d.HARPs, d.Times, d.Groups = dataset.Table, nil, nil, nil
	return d
}

func set(d *dataset.Dataset, feature solar.Feature, value func(row int, old float64) float64) *dataset.Dataset {
	column := slices.Index(d.Features, feature)
	for row := range d.Labels {
		d.Row(row)[column] = value(row, d.Row(row)[column])
	}
	return d
}

// must fails the test on an error, as in must(f())(t).
func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}
