// Package reject makes the errors that say a request was wrong, which a face tells from Patchbay's own failures.
package reject

import (
	"errors"
	"fmt"
)

// The two kinds, for errors.Is. A *wire.Failure in an error means something else: that a server gave no answer.
var (
	ErrInvalid  = errors.New("invalid input")
	ErrNotFound = errors.New("not found")
)

// classed is an error of one of those kinds that reads as its own message.
type classed struct {
	error
	kind error
}

func (e classed) Unwrap() []error { return []error{e.error, e.kind} }

// Invalid returns an ErrInvalid that reads as fmt.Errorf would have it.
func Invalid(format string, args ...any) error {
	return classed{fmt.Errorf(format, args...), ErrInvalid}
}

// NotFound returns an ErrNotFound that reads as fmt.Errorf would have it.
func NotFound(format string, args ...any) error {
	return classed{fmt.Errorf(format, args...), ErrNotFound}
}
