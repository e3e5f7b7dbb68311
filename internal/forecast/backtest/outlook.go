package backtest

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/parallel"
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
	rowsOf := func(rows []byte, c *verify.Case) []byte {
		issuedAt, basis := c.IssuedAt.UTC().Format(time.RFC3339), ","+c.Basis.String()+"\n"
		for i := 0; i < len(cells) && c.Outlook != nil; i++ {
			rows = append(append(rows, issuedAt...), names[i]...)
			rows = append(strconv.AppendFloat(rows, c.Outlook.Answer(questions[i]), 'g', -1, 64), ',')
			rows = append(append(rows, flaredCell[labeller.Label(c, cells[i])]...), basis...)
		}
		return rows
	}
	_, err := io.WriteString(w, "issuedAt,class,fromHours,toHours,probability,flared,basis\n")
	// The cores take turns at a batch of pieces, which are then written in order.
	const casesPerPiece = 128
	pieces := make([][]byte, 16)
	for batch := range slices.Chunk(r.Cases, casesPerPiece*len(pieces)) {
		parts := slices.Collect(slices.Chunk(batch, casesPerPiece))
		err = cmp.Or(err, parallel.For(context.Background(), len(parts), func(p int) error {
			pieces[p] = pieces[p][:0]
			for i := range parts[p] {
				pieces[p] = rowsOf(pieces[p], &parts[p][i])
			}
			return nil
		}))
		for p := 0; p < len(parts) && err == nil; p++ {
			_, err = w.Write(pieces[p])
		}
	}
	return err
}
