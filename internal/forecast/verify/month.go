package verify

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/klauspost/compress/s2"

	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/store"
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
	target solar.Target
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

// pages holds each page as a compressed run of smaller ones, so that an export can read it bit by bit.
// In format 1 the run has one.
func (m *month) pages() store.Records[[]byte] {
	return store.Records[[]byte]{Space: m.space, Format: 2}
}

func (m *month) evidences() store.Records[evidence] {
	return store.Records[evidence]{Space: m.space, Format: 2}
}

// nameOf is the same for all spellings of one target, such as C10 and M1.0.
func nameOf(target solar.Target) string {
	return fmt.Sprintf("%.6g_%.0fs_%s", float64(target.Class), target.Horizon.Seconds(), target.Scale)
}

// monthsOf gives, still unread, each month that a period with both ends touches.
func monthsOf(book ledger.Ledger, target solar.Target, period solar.Period) (months []month) {
	for _, start := range ledger.Months(period) {
		months = append(months, month{
			period: solar.Period{Start: start, End: start.AddDate(0, 1, 0)}, target: target, space: book.Space,
			folder: "verified/" + book.Name + "/" + nameOf(target) + start.Format("/2006-01/"),
		})
	}
	return months
}

func loadMonths(ctx context.Context, book ledger.Ledger, target solar.Target, period solar.Period) ([]month, error) {
	months := monthsOf(book, target, period)
	return months, parallel.For(ctx, len(months), func(i int) error {
		return cmp.Or(months[i].loadEvidence(ctx), months[i].loadPage(ctx))
	})
}

func (m *month) loadEvidence(ctx context.Context) (err error) {
	if m.evidence, err = m.evidences().Read(ctx, m.evidenceKey()); err != nil && !store.Lost(err) {
		return err
	}
	for i, stored := range m.evidence.NOAAForecasts {
		m.evidence.NOAAForecasts[i] = stored.migrated(m.target)
	}
	m.evidenceDamaged = errors.Is(err, store.ErrDamaged)
	return nil
}

func (m *month) loadPage(ctx context.Context) error {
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

// A reader of a page holds one piece of it, and one compressed block.
const (
	casesPerPiece = 256
	blockSize     = 256 << 10
)

func piecesOf(packed []byte) *gob.Decoder {
	return gob.NewDecoder(s2.NewReader(bytes.NewReader(packed), s2.ReaderAllocBlock(blockSize)))
}

func unpack(packed []byte) (whole page, err error) {
	pieces := piecesOf(packed)
	if err := pieces.Decode(&whole); err != nil {
		return page{}, err
	}
	for {
		var piece page
		if err := pieces.Decode(&piece); errors.Is(err, io.EOF) {
			return whole, nil
		} else if err != nil {
			return page{}, err
		}
		whole.Cases = append(whole.Cases, piece.Cases...)
	}
}

func (m *month) savePage(ctx context.Context) error {
	var packed bytes.Buffer
	packer := s2.NewWriter(&packed, s2.WriterConcurrency(1), s2.WriterBetterCompression(), s2.WriterBlockSize(blockSize))
	pieces := gob.NewEncoder(packer)
	err := pieces.Encode(page{Others: m.page.Others, Damaged: m.page.Damaged})
	for cases := range slices.Chunk(m.page.Cases, casesPerPiece) {
		err = errors.Join(err, pieces.Encode(page{Cases: cases}))
	}
	if err := errors.Join(err, packer.Close()); err != nil {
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
