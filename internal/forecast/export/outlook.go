package export

import (
	"fmt"
	"strings"

	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
)

type cell struct {
	Class       string  `parquet:"class,dict" json:"class"`
	FromHours   float64 `parquet:"fromHours,dict" json:"fromHours"`
	ToHours     float64 `parquet:"toHours,dict" json:"toHours"`
	Probability float64 `parquet:"probability" json:"probability"`
}

type curve struct {
	Fast       float64 `parquet:"fast" json:"fast"`
	Slow       float64 `parquet:"slow" json:"slow"`
	Steady     float64 `parquet:"steady" json:"steady"`
	CPerM      float64 `parquet:"cPerM" json:"cPerM"`
	MPerX      float64 `parquet:"mPerX" json:"mPerX"`
	Clustering float64 `parquet:"clustering" json:"clustering"`
}

// setOutlook gives the cells that a backtest writes.
func (r *row) setOutlook(from outlook.Curve) {
	inADay := func(class solar.Class) *float64 {
		return new(from.Probability(outlook.Cell{Class: class, Window: outlook.Hours(0, 24)}))
	}
	r.C, r.M, r.X, r.Curve = inADay(solar.ClassC), inADay(solar.ClassM), inADay(solar.ClassX), new(curve(from))
	for _, class := range outlook.Classes {
		name := class.String()
		for _, window := range outlook.Windows {
			r.Outlook = append(r.Outlook, cell{name, window.From.Hours(), window.To.Hours(), from.Probability(outlook.Cell{Class: class, Window: window})})
		}
	}
}

func cellsText(cells []cell) string {
	texts := make([]string, len(cells))
	for i, c := range cells {
		texts[i] = fmt.Sprintf("%s/%g-%g:%g", c.Class, c.FromHours, c.ToHours, solar.RoundProbability(c.Probability))
	}
	return strings.Join(texts, ",")
}

func (c curve) text() string {
	return fmt.Sprintf("fast:%g,slow:%g,steady:%g,cPerM:%g,mPerX:%g,clustering:%g", c.Fast, c.Slow, c.Steady, c.CPerM, c.MPerX, c.Clustering)
}
