package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/task/parallel"
	"github.com/flare-operator/flare-operator/internal/task/progress"
)

const (
	recordListName = "wanted.json"
	measureStep    = "computing features from magnetograms"
)

// day is the records of one UTC day, which are measured and stored together.
type day []dataset.Record

func dateOf(record dataset.Record) string { return record.Time.Time().Format("2006-01-02") }

func (d day) name() string { return "measured/" + dateOf(d[0]) + ".json" }

func daysOf(records []dataset.Record) (days []day) {
	byDate := map[string]day{}
	for _, record := range records {
		byDate[dateOf(record)] = append(byDate[dateOf(record)], record)
	}
	for _, date := range slices.Sorted(maps.Keys(byDate)) {
		days = append(days, byDate[date])
	}
	return days
}

func count(days []day) (records int) {
	for _, d := range days {
		records += len(d)
	}
	return records
}

// shardOf returns the consecutive days that one shard measures. Shards get equal numbers of records, not of days, since a solar maximum
// has many times the regions of a minimum.
func shardOf(days []day, shard, shards int) (own []day) {
	total, before := count(days), 0
	for _, d := range days {
		if (before+len(d)/2)*shards/total == shard {
			own = append(own, d)
		}
		before += len(d)
	}
	return own
}

// measurement is what one record's magnetograms gave.
type measurement struct {
	Record dataset.Record `json:"record"`
	// Bits are the features, as JSON has no NaN. They are nil if the record has no magnetograms.
	Bits map[solar.Feature]uint64 `json:"bits"`
}

// measure stores each day's features, unless an earlier Pod has.
func measure(ctx context.Context, r run, from source.Maps, days []day) error {
	advance := progress.Counter(ctx, measureStep, count(days))
	for _, d := range days {
		if _, err := read[[]measurement](ctx, r, d.name()); err == nil {
			advance(len(d))
			continue
		} else if !store.Lost(err) {
			return err
		}
		found := make([]measurement, len(d))
		err := parallel.For(ctx, len(d), func(i int) (err error) {
			if found[i], err = measureRecord(ctx, from, d[i]); err == nil {
				advance(1)
			}
			return err
		})
		if err == nil {
			err = write(ctx, r, d.name(), found)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func measureRecord(ctx context.Context, from source.Maps, record dataset.Record) (measurement, error) {
	found := measurement{Record: record}
	features, err := from.Features(ctx, record.HARP, record.Time)
	if errors.Is(err, source.ErrNoMaps) {
		return found, nil
	}
	if err != nil {
		return found, fmt.Errorf("magnetograms of HARP %d at %s: %w", record.HARP, record.Time.TAI(), err)
	}
	found.Bits = make(map[solar.Feature]uint64, len(features))
	for feature, value := range features {
		found.Bits[feature] = math.Float64bits(value)
	}
	return found, nil
}

// measured is a source.Maps that answers from what the shards stored.
type measured struct {
	// stored holds slices, which take a fraction of the memory of maps.
	stored map[dataset.Record][]value
	// rest serves records that are newer than the shards' list, or whose day was lost.
	rest source.Maps
}

type value struct {
	feature solar.Feature
	bits    uint64
}

func loadMeasured(ctx context.Context, r run, days []day, rest source.Maps) (source.Maps, error) {
	m := &measured{stored: map[dataset.Record][]value{}, rest: rest}
	names := map[solar.Feature]solar.Feature{} // one copy of each
	for i, d := range days {
		progress.Report(ctx, "reading the shards' features", i, len(days))
		found, err := read[[]measurement](ctx, r, d.name())
		if err != nil && !store.Lost(err) {
			return nil, err
		}
		for _, one := range found {
			values := make([]value, 0, len(one.Bits))
			for feature, bits := range one.Bits {
				names[feature] = cmp.Or(names[feature], feature)
				values = append(values, value{names[feature], bits})
			}
			m.stored[one.Record] = values
		}
	}
	return m, nil
}

func (m *measured) Features(ctx context.Context, harp solar.HARP, observed solar.Instant) (map[solar.Feature]float64, error) {
	values, ok := m.stored[dataset.Record{HARP: harp, Time: observed}]
	if !ok {
		return m.rest.Features(ctx, harp, observed)
	}
	if len(values) == 0 {
		return nil, source.ErrNoMaps
	}
	features := make(map[solar.Feature]float64, len(values))
	for _, v := range values {
		features[v.feature] = math.Float64frombits(v.bits)
	}
	return features, nil
}
