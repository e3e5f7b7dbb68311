package main

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/files"
)

const (
	paperFile  = "sinha2022/sinha_dataset.csv"
	hourlyFile = "sharp-cycle24/hourly.csv.gz"
	flaresFile = "flares/goes_events.csv"
)

type size struct {
	name, title string
	load        func(ctx context.Context, reader *files.Reader) ([]split, error)
}

var sizes = []size{{"paper", "Paper's table", paperSplits}, {"hourly", "Hourly archive", hourlySplit}}

// split is scaled by its training rows.
type split struct {
	train  learn.Problem
	test   learn.Matrix
	flared []bool
}

// paperSplits makes twenty stratified 4:1 splits of the paper's table.
func paperSplits(ctx context.Context, reader *files.Reader) ([]split, error) {
	table, err := reader.Table(ctx, []string{paperFile}, files.TableOptions{LabelColumn: "AR_class"})
	if err != nil {
		return nil, err
	}
	splits := make([]split, 20)
	for i := range splits {
		shuffled := rand.New(rand.NewPCG(uint64(i), 0)).Perm(len(table.Labels))
		var train, test []int
		for _, class := range []bool{false, true} {
			rows := slices.DeleteFunc(slices.Clone(shuffled), func(row int) bool { return table.Labels[row] != class })
			fifth := (len(rows) + 4) / 5
			train, test = append(train, rows[fifth:]...), append(test, rows[:fifth]...)
		}
		if splits[i], err = newSplit(learn.Matrix{Values: table.Values, Cols: len(table.Features)}, table.Labels, train, test); err != nil {
			return nil, err
		}
		splits[i].train.Seed = uint64(i)
	}
	return splits, nil
}

// hourlySplit trains on the regions first seen before 2015, and tests on the rest.
func hourlySplit(ctx context.Context, reader *files.Reader) ([]split, error) {
	d, err := dataset.Build(ctx, dataset.Spec{
		Sampling: dataset.Operational,
		Target:   solar.Target{Class: solar.ClassM, Horizon: 24 * time.Hour, Scale: solar.ScaleAsReported},
		Cadence:  time.Hour,
		MaxAngle: 70,
		Features: solar.PaperKeywords,
	}, source.Set{Sharp: reader.Sharp([]string{hourlyFile}), Flares: reader.Flares([]string{flaresFile}, files.FlareOptions{})})
	if err != nil {
		return nil, err
	}
	for i, value := range d.Values {
		// R_VALUE is a logarithm already, and SHRGT45 a percentage.
		if feature := d.Features[i%len(d.Features)]; feature != "R_VALUE" && feature != "SHRGT45" {
			d.Values[i] = math.Log10(max(value, 1))
		}
	}
	var train, test []int
	var firstSeen time.Time
	for row, harp := range d.HARPs {
		if row == 0 || harp != d.HARPs[row-1] {
			firstSeen = d.Times[row].Time()
		}
		if firstSeen.Year() < 2015 {
			train = append(train, row)
		} else {
			test = append(test, row)
		}
	}
	s, err := newSplit(learn.Matrix{Values: d.Values, Cols: len(d.Features)}, d.Labels, train, test)
	return []split{s}, err
}

func newSplit(x learn.Matrix, labels []bool, train, test []int) (s split, err error) {
	s.train.Balanced = true
	s.train.X, s.train.Y = completeRows(x, labels, train)
	s.test, s.flared = completeRows(x, labels, test)
	for _, part := range [][]bool{s.train.Y, s.flared} {
		if !slices.Contains(part, true) || !slices.Contains(part, false) {
			return s, errors.New("one side of the split lacks a class: give -data the full files")
		}
	}
	for j := range x.Cols {
		mean, deviation := stat.PopMeanStdDev(mat.Col(nil, j, mat.NewDense(len(s.train.Y), x.Cols, s.train.X.Values)), nil)
		for _, values := range [][]float64{s.train.X.Values, s.test.Values} {
			for i := j; i < len(values); i += x.Cols {
				values[i] = (values[i] - mean) / cmp.Or(deviation, 1)
			}
		}
	}
	return s, nil
}

// completeRows copies those of the rows that have no missing value.
func completeRows(x learn.Matrix, labels []bool, rows []int) (kept learn.Matrix, keptLabels []bool) {
	kept.Cols = x.Cols
	for _, row := range rows {
		if !slices.ContainsFunc(x.Row(row), math.IsNaN) {
			kept.Values, keptLabels = append(kept.Values, x.Row(row)...), append(keptLabels, labels[row])
		}
	}
	return kept, keptLabels
}
