package session

import (
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/wire"
)

// stray returns the frame for text that is no message. request is the one that
// it was meant to answer, if any.
func (s *Session) stray(body string, request *exchange, overLimit bool) *wire.Frame {
	frame := wire.Text(wire.In, wire.Stray, body)
	switch {
	case overLimit: // the limits are ours, not the protocol's
		return frame
	case request != nil:
		return frame.Blame(wire.MalformedFrame, request.method)
	case s.setup.Server.Transport != config.Stdio, strings.HasPrefix(body, "{") && strings.Contains(body, `"jsonrpc"`):
		return frame.Blame(wire.MalformedFrame, "")
	}
	return frame.Blame(wire.StdoutNoise, "")
}
