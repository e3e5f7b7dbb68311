package backtest

import (
	"cmp"
	"encoding/csv"
	"io"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
)

// Answer is what the all-clear said at one slot.
type Answer struct {
	Slot   time.Time
	Answer forecast.Answer
	Reason forecast.Reason
	// Case is nil if the slot had no fresh data.
	Case *verify.Case
}

// link gives each answer its case. Both are in time order.
func link(answers []Answer, cases []verify.Case) {
	for i := range answers {
		if len(cases) > 0 && cases[0].Slot.Equal(answers[i].Slot) {
			answers[i].Case, cases = &cases[0], cases[1:]
		}
	}
}

// ReasonCount is how many slots had one answer for one reason.
type ReasonCount struct {
	Answer forecast.Answer `json:"answer"`
	Reason forecast.Reason `json:"reason"`
	Slots  int             `json:"slots"`
}

// countReasons puts Clear first, then NotClear and Unknown, each with its commonest reason first.
func countReasons(answers []Answer) []ReasonCount {
	counts := map[forecast.Reason]ReasonCount{}
	for _, a := range answers {
		counts[a.Reason] = ReasonCount{a.Answer, a.Reason, counts[a.Reason].Slots + 1}
	}
	return slices.SortedFunc(maps.Values(counts), func(a, b ReasonCount) int {
		return cmp.Or(cmp.Compare(a.Answer, b.Answer), b.Slots-a.Slots, cmp.Compare(a.Reason, b.Reason))
	})
}

var flaredCell = map[verify.Outcome]string{verify.Flared: "1", verify.Quiet: "0"}

// WriteAnswers writes a row for every slot, those without fresh data too.
func (r Result) WriteAnswers(w io.Writer) error {
	file := csv.NewWriter(w)
	_ = file.Write([]string{"issuedAt", "answer", "reason", "probability", "flared"}) // the first error is kept for Error
	for _, a := range r.Answers {
		var probability, flared string
		if a.Case != nil {
			flared = flaredCell[a.Case.Outcome]
		}
		if a.Case != nil && a.Case.Disk != nil {
			probability = strconv.FormatFloat(a.Case.Disk.Probability, 'g', -1, 64)
		}
		_ = file.Write([]string{a.Slot.UTC().Format(time.RFC3339), string(a.Answer), string(a.Reason), probability, flared})
	}
	file.Flush()
	return file.Error()
}
