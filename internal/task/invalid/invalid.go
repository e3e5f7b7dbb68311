// Package invalid marks errors that only a change of input can cure, so that callers stop retrying.
package invalid

import (
	"errors"
	"fmt"
)

type inputError struct{ error }

func (e inputError) Unwrap() error { return e.error }

// Errorf is fmt.Errorf for a fault in a spec or a file. The message should name the cause and the cure.
func Errorf(format string, args ...any) error {
	return inputError{fmt.Errorf(format, args...)}
}

// Is reports whether err wraps an error made by Errorf.
func Is(err error) bool {
	return errors.As(err, new(inputError))
}
