package verify

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/klauspost/compress/s2"

	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/task/parallel"
)

// page is the cases whose slots lie in one month. It can be rebuilt from the ledger and the evidence, so it is
// stored for speed: a year of it is read at every update.
type page struct {
	Cases []Case
	// Others are the slots of the entries for other targets, which need not be read again.
	Others []time.Time
	// Damaged are the keys of the entries that could not be read.
	Damaged []string
}

// month is what is stored for one ledger, target and month.
type month struct {
	period solar.Period
	space  store.Space
	// folder starts its two keys.
	folder string

	page     page
	evidence evidence
	// pageFound is false if the page is missing or damaged. The other two say which record is damaged.
	pageFound, pageDamaged, evidenceDamaged bool
}

func (m *month) pageKey() string     { return m.folder + "cases" }
func (m *month) evidenceKey() string { return m.folder + "evidence.json" }

func (m *month) pages() store.Records[[]byte] {
	return store.Records[[]byte]{Space: m.space, Format: 1}
}

func (m *month) evidences() store.Records[evidence] {
	return store.Records[evidence]{Space: m.space, Format: 1}
}

// nameOf is the same for all spellings of one target, such as C10 and M1.0.
func nameOf(target solar.Target) string {
	return fmt.Sprintf("%.6g_%.0fs_%s", float64(target.Class), target.Horizon.Seconds(), target.Scale)
}

// loadMonths reads each month that a period with both ends touches.
func loadMonths(ctx context.Context, book ledger.Ledger, target solar.Target, period solar.Period) ([]month, error) {
	starts := ledger.Months(period)
	months := make([]month, len(starts))
	return months, parallel.For(ctx, len(months), func(i int) error {
		months[i] = month{
			period: solar.Period{Start: starts[i], End: starts[i].AddDate(0, 1, 0)}, space: book.Space,
			folder: "verified/" + book.Name + "/" + nameOf(target) + starts[i].Format("/2006-01/"),
		}
		return months[i].load(ctx)
	})
}

func (m *month) load(ctx context.Context) (err error) {
	if m.evidence, err = m.evidences().Read(ctx, m.evidenceKey()); err != nil && !store.Lost(err) {
		return err
	}
	m.evidenceDamaged = errors.Is(err, store.ErrDamaged)
	packed, err := m.pages().Read(ctx, m.pageKey())
	if err != nil && !store.Lost(err) {
		return err
	}
	if err == nil {
		m.page, err = unpack(packed)
	}
	m.pageFound, m.pageDamaged = err == nil, err != nil && !errors.Is(err, store.ErrMissing)
	return nil
}

func unpack(packed []byte) (page, error) {
	var p page
	if err := gob.NewDecoder(s2.NewReader(bytes.NewReader(packed))).Decode(&p); err != nil {
		return page{}, err
	}
	return p, nil
}

func (m *month) savePage(ctx context.Context) error {
	var packed bytes.Buffer
	packer := s2.NewWriter(&packed, s2.WriterConcurrency(1), s2.WriterBetterCompression())
	if err := errors.Join(gob.NewEncoder(packer).Encode(m.page), packer.Close()); err != nil {
		return err
	}
	return m.pages().Replace(ctx, m.pageKey(), packed.Bytes())
}

// saveEvidence writes the month's part of all the evidence, unless that is what is stored.
func (m *month) saveEvidence(ctx context.Context, all *evidence) error {
	part := all.during(m.period)
	before, errBefore := json.Marshal(m.evidence)
	after, errAfter := json.Marshal(part)
	if err := errors.Join(errBefore, errAfter); err != nil || bytes.Equal(before, after) && !m.evidenceDamaged {
		return err
	}
	return m.evidences().Replace(ctx, m.evidenceKey(), part)
}

// longestRead bounds the requests that one Read makes.
const longestRead = 50 * 366 * day

// History is what verification has stored of a period.
type History struct {
	// Cases are the scheduled forecasts that Update has seen, oldest first.
	Cases []Case `json:"cases"`
	// Flares are the target flares that peaked in the period or within a horizon after it. They are known to be
	// all only within Coverage.
	Flares   solar.Flares   `json:"flares"`
	Coverage solar.Coverage `json:"coverage"`
	// Damaged has the keys of the records of outcomes that could not be read.
	Damaged []string `json:"damaged,omitempty"`
}

// Read returns the stored outcomes of the slots in a period, which must have both ends. It asks no source.
func Read(ctx context.Context, book ledger.Ledger, target solar.Target, period solar.Period) (History, error) {
	if period.End.IsZero() || period.End.Sub(period.Start) > longestRead {
		return History{}, invalid.Errorf("outcomes can be read for up to 50 years at a time; give the period a start and an end")
	}
	reach := solar.Period{Start: period.Start, End: period.End.Add(target.Horizon)}
	months, err := loadMonths(ctx, book, target, reach)
	if err != nil {
		return History{}, err
	}
	var history History
	var all evidence
	for _, m := range months {
		all.join(m.evidence)
		for _, c := range m.page.Cases {
			if period.Contains(c.Slot) {
				history.Cases = append(history.Cases, c)
			}
		}
		if m.pageDamaged {
			history.Damaged = append(history.Damaged, m.pageKey())
		}
		if m.evidenceDamaged {
			history.Damaged = append(history.Damaged, m.evidenceKey())
		}
	}
	all = all.during(reach)
	history.Flares, history.Coverage = all.Flares, all.Coverage
	return history, nil
}
