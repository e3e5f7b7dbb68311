package backtest

import (
	"bufio"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// OutlookCells gives the usual classes in the usual windows, and in any others. One out of reach is an invalid error.
func OutlookCells(others []outlook.Window, reach time.Duration) ([]outlook.Cell, error) {
	windows := slices.Clone(outlook.Windows)
	for _, window := range others {
		if err := (outlook.Cell{Class: solar.ClassM, Window: window}).Check(reach); err != nil {
			return nil, err
		}
		if !slices.Contains(windows, window) {
			windows = append(windows, window)
		}
	}
	return outlook.Grid(outlook.Classes, windows), nil
}

// WriteOutlook writes a row for each cell of each forecast that had an outlook. Flared is empty where the flare list
// does not tell. No field needs quoting, and there are millions, so the rows are put together here.
func (r Result) WriteOutlook(w io.Writer, cells []outlook.Cell) error {
	questions, names := make([]outlook.Question, len(cells)), make([]string, len(cells))
	hours := func(d time.Duration) string { return strconv.FormatFloat(d.Hours(), 'f', -1, 64) }
	for i, cell := range cells {
		questions[i], names[i] = cell.Question(), ","+cell.Class.String()+","+hours(cell.From)+","+hours(cell.To)+","
	}
	labeller := verify.NewCellLabeller(r.Flares, r.Target.Scale, cells)
	file := bufio.NewWriterSize(w, 1<<20)
	_, _ = file.WriteString("issuedAt,class,fromHours,toHours,probability,flared,basis\n") // the first error is kept for Flush
	for _, c := range r.Cases {
		if c.Outlook == nil {
			continue
		}
		issuedAt, basis, rows := c.IssuedAt.UTC().Format(time.RFC3339), ","+c.Basis.String()+"\n", file.AvailableBuffer()
		for i, q := range questions {
			rows = append(append(rows, issuedAt...), names[i]...)
			rows = append(strconv.AppendFloat(rows, c.Outlook.Answer(q), 'g', -1, 64), ',')
			rows = append(append(rows, flaredCell[labeller.Label(&c, cells[i])]...), basis...)
		}
		_, _ = file.Write(rows)
	}
	return file.Flush()
}
