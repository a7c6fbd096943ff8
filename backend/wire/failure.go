package wire

import (
	"errors"
	"fmt"
)

// Stage names the step at which no answer could be had.
type Stage string

// The stages, in the order that a call passes them.
const (
	StageSecrets   Stage = "secrets"  // opening sealed values
	StageSettings  Stage = "settings" // resolving the server's definition
	StageCommand   Stage = "command"  // finding the program
	StageBuild     Stage = "build"    // a watched server's build command
	StageStart     Stage = "start"
	StageDNS       Stage = "dns"
	StageConnect   Stage = "connect"
	StageTLS       Stage = "tls"
	StageHTTP      Stage = "http"
	StageAuth      Stage = "auth"
	StageHandshake Stage = "handshake"
	StageDiscovery Stage = "discovery"
	StageCall      Stage = "call"
	StageModel     Stage = "model" // an eval's provider, which signing in to the server would not mend
)

// Code names a cause that a program can act on, as it cannot on a message's words.
type Code string

// The codes.
const (
	Invalid         Code = "invalid"
	NotFound        Code = "notFound"
	NeedsPassphrase Code = "needsPassphrase"
	NotInProject    Code = "notInProject" // a flow would name a server that its project lacks
	Begun           Code = "begun"        // the server may have run the call, so only a user sends it again
	Unsent          Code = "unsent"       // its process ended while the call was queued
	Declined        Code = "declined"     // the user turned down its sampling request, which cancelled it
)

// ErrNeedsPassphrase is in every error that a passphrase would mend.
var ErrNeedsPassphrase = errors.New("a passphrase is needed")

// Failure explains why a server gave no answer. The window and the command
// line show the same fields.
type Failure struct {
	Stage    Stage  `json:"stage"`
	Code     Code   `json:"code,omitempty"` // outlasts Cause in the store
	Message  string `json:"message"`
	Target   string `json:"target"`   // the command line or URL
	Evidence string `json:"evidence"` // the end of stderr, or the HTTP body
	Hint     string `json:"hint"`     // the likely fix
	Status   int    `json:"-"`        // the HTTP status, when that is the cause
	Refused  bool   `json:"-"`        // the server did answer, with a JSON-RPC error
	Cause    error  `json:"-"`
}

// Failf returns a Failure with a formatted message.
func Failf(stage Stage, format string, args ...any) *Failure {
	return &Failure{Stage: stage, Message: fmt.Sprintf(format, args...)}
}

// AsFailure returns a copy of the Failure in err. An error that names no
// stage is put at the given one.
func AsFailure(err error, stage Stage) *Failure {
	failure := Failure{Message: err.Error(), Cause: err}
	if found, ok := errors.AsType[*Failure](err); ok {
		failure = *found
	}
	if failure.Stage == "" {
		failure.Stage = stage
	}
	if errors.Is(err, ErrNeedsPassphrase) {
		failure.Code = NeedsPassphrase
	}
	return &failure
}

func (f *Failure) Error() string { return f.Message }
func (f *Failure) Unwrap() error { return f.Cause }

// WithHint sets the likely fix and returns f.
func (f *Failure) WithHint(hint string) *Failure {
	f.Hint = hint
	return f
}

// Masked returns a copy with mask applied to all of its text.
func (f *Failure) Masked(mask func(string) string) *Failure {
	if f == nil {
		return nil
	}
	masked := *f
	for _, text := range []*string{&masked.Message, &masked.Target, &masked.Evidence, &masked.Hint} {
		*text = mask(*text)
	}
	return &masked
}
