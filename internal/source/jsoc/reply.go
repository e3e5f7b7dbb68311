package jsoc

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
)

// unknownKeyword fills the column of a keyword that the series does not have.
const unknownKeyword = "Invalid KeyLink"

// reply is jsoc_info's answer: columns of text.
type reply struct {
	Status   *int     `json:"status"`
	Error    string   `json:"error"`
	Count    *int     `json:"count"`
	Keywords []column `json:"keywords"`
	Segments []column `json:"segments"`
}

type column struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
}

func parseReply(body []byte) (*reply, error) {
	var r reply
	if err := json.Unmarshal(body, &r); err != nil {
		return nil, err
	}
	switch {
	case r.Error != "" || (r.Status != nil && *r.Status != 0):
		return nil, fmt.Errorf("JSOC reports the failure %s", upstream.Snippet(r.Error))
	case r.Status == nil || r.Count == nil || *r.Count < 0:
		return nil, errors.New("it has no status or no count, so the format may have changed")
	case *r.Count == 0 && len(r.Keywords) > 0 && len(r.Keywords[0].Values) > 0:
		return nil, errors.New("it has rows but a count of 0")
	}
	return &r, nil
}

// cells returns a column that has one value for each row.
func (r *reply) cells(columns []column, name string) ([]string, error) {
	for _, c := range columns {
		if c.Name != name {
			continue
		}
		if len(c.Values) != *r.Count {
			return nil, fmt.Errorf("it has %d values of %s for %d rows", len(c.Values), name, *r.Count)
		}
		if len(c.Values) == 0 || c.Values[0] != unknownKeyword {
			return c.Values, nil
		}
	}
	return nil, fmt.Errorf("it has no %s, so this is not a SHARP series or the format has changed", name)
}

func parseNewest(body []byte) (solar.TAI, error) {
	r, err := parseReply(body)
	if err != nil || *r.Count == 0 {
		return 0, err
	}
	times, err := r.cells(r.Keywords, "T_REC")
	if err != nil {
		return 0, err
	}
	return parseTime(times[0])
}

func parseTime(cell string) (solar.TAI, error) {
	t, err := time.Parse(solar.TRecLayout, cell)
	if err != nil || t.Before(firstRecord.AddDate(-1, 0, 0)) {
		return 0, fmt.Errorf("%s is not a T_REC", upstream.Snippet(cell))
	}
	return solar.TAI(t.Unix()), nil
}

// parseNumber gives NaN for a value that is missing or not finite. It is not ok if it is no number at all.
func parseNumber(cell string) (value float64, ok bool) {
	value, err := strconv.ParseFloat(cell, 64)
	if err != nil || math.IsInf(value, 0) {
		return math.NaN(), err == nil || cell == "MISSING" || strings.EqualFold(cell, "-nan")
	}
	return value, true
}
