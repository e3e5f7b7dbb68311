package task

import (
	"fmt"
	"runtime/debug"
)

// PanicError is a panic that Guard caught. The stack is kept out of the message, which users see.
type PanicError struct {
	Cause any
	Stack []byte
}

func (e *PanicError) Error() string {
	return fmt.Sprintf("internal error, please report it: %v", e.Cause)
}

// Guard calls work and returns a panic in it as a *PanicError, so that a bug that one object or file triggers does
// not end the process.
func Guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &PanicError{Cause: cause, Stack: debug.Stack()}
		}
	}()
	return work()
}
