// Package recording reads and writes calls with their frames as JSON Lines.
// docs/recordings.md describes the format.
package recording

import (
	"time"
	"unicode/utf8"

	"patchbay/backend/wire"
)

const version = 1

// Recording is all that a file holds.
type Recording struct {
	Servers []*Server // in order of appearance
	Calls   []*Call   // oldest first
}

// Server is a server's handshake and definitions: its frames outside any call.
type Server struct {
	Name   string
	Frames []*wire.Frame
}

// Call is a finished call with its frames.
type Call struct {
	wire.Call
	Frames []*wire.Frame
	Reply  *wire.Reply // nil when there was none
}

type headerLine struct {
	Type     string `json:"type"`
	Version  int    `json:"version"`
	Patchbay string `json:"patchbay"`
}

type callLine struct {
	Type       string        `json:"type"`
	ID         int64         `json:"id"`
	Server     string        `json:"server"`
	Source     wire.Source   `json:"source"`
	Method     string        `json:"method"`
	Name       string        `json:"name"`
	Arguments  string        `json:"arguments"`
	Meta       string        `json:"meta,omitempty"`
	AsTask     bool          `json:"asTask,omitempty"`
	Outcome    wire.Outcome  `json:"outcome"`
	StartedAt  time.Time     `json:"startedAt"`
	DurationUs int64         `json:"durationUs"`
	Failure    *wire.Failure `json:"failure,omitempty"`
	Flaws      []wire.Flaw   `json:"flaws,omitempty"`
}

type frameLine struct {
	Type      string         `json:"type"`
	Call      int64          `json:"call,omitempty"`
	Server    string         `json:"server,omitempty"`
	At        time.Time      `json:"at"`
	Direction wire.Direction `json:"direction"`
	Kind      wire.Kind      `json:"kind"`
	Method    string         `json:"method,omitempty"`
	RPCID     string         `json:"rpcId,omitempty"`
	LatencyUs int64          `json:"latencyUs,omitempty"`
	Reply     string         `json:"reply,omitempty"`
	Body      string         `json:"body,omitempty"`
	Bytes     []byte         `json:"bodyBase64,omitempty"`
}

func lineOf(frame *wire.Frame) frameLine {
	line := frameLine{
		Type: "frame", At: frame.At.UTC(), Direction: frame.Direction, Kind: frame.Kind, Method: frame.Method,
		RPCID: frame.RPCID, LatencyUs: frame.Latency.Microseconds(), Body: frame.Body,
	}
	if !utf8.ValidString(frame.Body) { // a JSON string cannot hold these bytes
		line.Body, line.Bytes = "", []byte(frame.Body)
	}
	return line
}

func (l frameLine) frame() *wire.Frame {
	return &wire.Frame{
		CallID: l.Call, At: l.At, Direction: l.Direction, Kind: l.Kind, Method: l.Method, RPCID: l.RPCID,
		Latency: time.Duration(l.LatencyUs) * time.Microsecond, Body: l.Body + string(l.Bytes),
	}
}
