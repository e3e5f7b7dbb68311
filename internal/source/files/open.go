package files

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/flare-operator/flare-operator/internal/source/tabular"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/task/memory"
)

// maxReportBytes holds a century of reports.
const maxReportBytes = 64 << 20

// opener opens the files of one source.
type opener struct {
	layout tabular.Layout
	quota  *tabular.Quota
	// opened, if set, is told each file's format, and its table if it is one.
	opened func(format string, table *tabular.Table)
}

func (r *Reader) opener(rows int) *opener {
	return &opener{layout: r.layout, quota: tabular.NewQuota(rows)}
}

func (o *opener) table(ctx context.Context, name string, file tabular.File, kind tabular.Options) (*tabular.Table, error) {
	kind.Layout, kind.Quota = o.layout, o.quota
	table, err := tabular.Open(ctx, name, file, kind)
	if err == nil && o.opened != nil {
		o.opened(table.Format(), table)
	}
	return table, err
}

// report is a format that is not a table, and is told by how it starts.
type report[T any] struct {
	format string
	starts func([]byte) bool
	read   func(io.Reader) (T, error)
}

// readReport reads a file if it is in one of the formats.
func readReport[T any](ctx context.Context, open *opener, name string, file tabular.File, reports []report[T]) (result T, found bool, err error) {
	start := tabular.Start(ctx, file)
	for _, report := range reports {
		if !report.starts(start) {
			continue
		}
		if open.opened != nil {
			open.opened(report.format, nil)
		}
		text, err := reportText(ctx, file)
		if err != nil {
			return result, true, fmt.Errorf("%s: %w", name, err)
		}
		if result, err = report.read(text); err != nil {
			err = invalid.Errorf("%s is %s, but %w; copy the report again, or remove it", name, report.format, err)
		}
		return result, true, err
	}
	return result, false, nil
}

// reportText reads all of a file first, so that the file's own failure is not taken for a fault in the report.
func reportText(ctx context.Context, file tabular.File) (io.Reader, error) {
	text, err := tabular.Text(ctx, file)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(io.LimitReader(text, maxReportBytes+1))
	if len(body) > maxReportBytes {
		return nil, invalid.Errorf("the text is longer than the limit of %d MiB; match fewer reports", maxReportBytes>>20)
	}
	if !bytes.Contains(body, []byte("\n")) { // old Macs end lines in a carriage return
		body = bytes.ReplaceAll(body, []byte("\r"), []byte("\n"))
	}
	return bytes.NewReader(body), cmp.Or(err, memory.Check("the report", 2*len(body)))
}
