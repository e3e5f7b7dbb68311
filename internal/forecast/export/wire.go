package export

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// line is one line of JSON between the operator and flare. A transfer is whole only if its last line has End.
type line struct {
	Part  *Book  `json:"part,omitempty"`
	End   bool   `json:"end,omitempty"`
	Error string `json:"error,omitempty"`
}

// Send writes parts for Receive. If it fails, the caller may add the cause with SendFailure.
func Send(w io.Writer, parts Parts) error {
	lines := json.NewEncoder(w)
	for part, err := range parts {
		if err == nil {
			err = lines.Encode(line{Part: &part})
		}
		if err != nil {
			return err
		}
	}
	return lines.Encode(line{End: true})
}

// SendFailure tells Receive why no more will come.
func SendFailure(w io.Writer, cause string) {
	_ = json.NewEncoder(w).Encode(line{Error: cause}) // without it, Receive still misses the end
}

// Receive reads what Send wrote. It ends with an error unless all of that arrived.
func Receive(r io.Reader) Parts {
	return func(yield func(Book, error) bool) {
		for lines := json.NewDecoder(r); ; {
			var next line
			switch err := lines.Decode(&next); {
			case err != nil:
				yield(Book{}, fmt.Errorf("the ledger was cut off on its way from the operator (%w); try again", err))
			case next.Error != "":
				yield(Book{}, fmt.Errorf("the operator could not send all of the ledger: %.500s", next.Error))
			case next.End:
			case next.Part == nil:
				yield(Book{}, errors.New("the operator sent a ledger in another form; use the flare of its version"))
			case yield(*next.Part, nil):
				continue
			}
			return
		}
	}
}
