package wire

// FaultKind is a way in which a server breaks the protocol.
type FaultKind string

// The kinds, which are also ids of rules in package check.
const (
	StdoutNoise          FaultKind = "stdout-noise"
	MalformedFrame       FaultKind = "malformed-frame"
	WrongReplyID         FaultKind = "wrong-reply-id"
	UnknownRevision      FaultKind = "unknown-revision"
	CursorLoop           FaultKind = "cursor-loop"
	UndeclaredCapability FaultKind = "undeclared-capability"
	UnservedCapability   FaultKind = "unserved-capability"
)

// Fault marks a stray frame or a warning as the server's mistake. It is not stored.
type Fault struct {
	Kind   FaultKind // empty for any other frame
	Method string    // the request that showed it, if known
}

// Blame marks the frame with a fault, and returns it.
func (f *Frame) Blame(kind FaultKind, method string) *Frame {
	f.Fault = Fault{Kind: kind, Method: method}
	return f
}
