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

// input is one file that is being read.
type input struct {
	name   string
	file   tabular.File
	layout tabular.Layout
	// quota is shared by the files of one source.
	quota *tabular.Quota
	// format is set once it is known, and table if the file is one.
	format string
	table  *tabular.Table
}

func (in *input) openTable(ctx context.Context, kind tabular.Options) (*tabular.Table, error) {
	kind.Layout, kind.Quota = in.layout, in.quota
	table, err := tabular.Open(ctx, in.name, in.file, kind)
	if err == nil {
		in.format, in.table = table.Format(), table
	}
	return table, err
}

// report is a format that is not a table, and is told by how it starts.
type report[T any] struct {
	format string
	starts func([]byte) bool
	read   func([]byte) (T, error)
}

// readReport reads a file if it is in one of the formats.
func readReport[T any](ctx context.Context, in *input, reports []report[T]) (result T, found bool, err error) {
	start := tabular.Start(ctx, in.file)
	for _, report := range reports {
		if !report.starts(start) {
			continue
		}
		in.format = report.format
		text, err := reportText(ctx, in.file)
		if err != nil {
			return result, true, fmt.Errorf("%s: %w", in.name, err)
		}
		if result, err = report.read(text); err != nil {
			err = invalid.Errorf("%s is %s, but %w; copy the report again, or remove it", in.name, report.format, err)
		}
		return result, true, err
	}
	return result, false, nil
}

// reportText reads all of a file first, so that the file's own failure is not taken for a fault in the report.
func reportText(ctx context.Context, file tabular.File) ([]byte, error) {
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
	return body, cmp.Or(err, memory.Check("the report", 2*len(body)))
}
