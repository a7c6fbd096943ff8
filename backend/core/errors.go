package core

import (
	"errors"
	"fmt"

	"patchbay/backend/vault"
)

// What a face may want to tell apart with errors.Is. A *wire.Failure in an
// error means that a server gave no answer.
var (
	ErrInvalid         = errors.New("invalid input")
	ErrNotFound        = errors.New("not found")
	ErrNeedsPassphrase = vault.ErrNeedsPassphrase
)

// classed is an error of one of those kinds that reads as its own message.
type classed struct {
	error
	kind error
}

func (e classed) Unwrap() []error { return []error{e.error, e.kind} }

func invalid(format string, args ...any) error {
	return classed{fmt.Errorf(format, args...), ErrInvalid}
}

func notFound(format string, args ...any) error {
	return classed{fmt.Errorf(format, args...), ErrNotFound}
}
