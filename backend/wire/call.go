package wire

import (
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// Outcome is where a call stands.
type Outcome string

// A call is Queued, then Running, then one of the others for good.
const (
	Queued      Outcome = "queued"
	Running     Outcome = "running"
	OK          Outcome = "ok"
	ToolError   Outcome = "toolError" // a result with isError
	RPCError    Outcome = "rpcError"  // a JSON-RPC error
	Failed      Outcome = "failed"    // no answer; see the Failure
	Cancelled   Outcome = "cancelled"
	Interrupted Outcome = "interrupted" // the process that made it ended first
)

// Source says who made a call.
type Source string

// The sources.
const (
	FromWindow    Source = "window"
	FromCLI       Source = "cli"
	FromFlow      Source = "flow"
	FromLoad      Source = "load"      // a load test: one row for all of its calls
	FromApp       Source = "app"       // a tool's own interface
	FromTap       Source = "tap"       // a host, through a tap
	FromRecording Source = "recording" // someone else, in a recording that was opened
)

// Call is one thing that a user asked of a server. It may span many frames.
type Call struct {
	ID        int64
	Server    string
	Source    Source
	Method    string
	Name      string // the tool, prompt, resource or template; empty for a composed call
	Arguments string // for a composed call, all of its params
	Meta      string // the user's own _meta
	AsTask    bool
	Pinned    bool // pruning spares it
	Outcome   Outcome
	StartedAt time.Time     // when it was asked for
	Duration  time.Duration // from sending to the end, without queueing and connecting
	Size      int           // of the answer, in bytes
	Failure   *Failure      // set when Outcome is Failed
}

// Task is where a call stands that the server has turned into a task.
type Task struct {
	ID      string `json:"id"`
	Status  string `json:"status"`
	Message string `json:"message"`
}

// Reply is a server's final word on a request.
type Reply struct {
	Frame   *Frame
	Path    string // where Value is in the frame's body; a task nests it
	Value   gjson.Result
	IsError bool // Value is a JSON-RPC error object, not a result

	reading sync.Once
	blocks  []Block
}

// Blocks returns the content of the reply, which it reads once and then holds.
func (r *Reply) Blocks() []Block {
	r.reading.Do(func() { r.blocks = Blocks(r.Value) })
	return r.blocks
}

// Outcome classes the reply. A nil one is that of a message that was due none.
func (r *Reply) Outcome() Outcome {
	switch {
	case r == nil:
		return OK
	case r.IsError:
		return RPCError
	case r.Value.Get("isError").Bool(): // "true" is mistyped, but no success
		return ToolError
	default:
		return OK
	}
}

// Code returns the JSON-RPC error code, or zero for a result.
func (r *Reply) Code() int64 {
	if !r.IsError {
		return 0
	}
	return r.Value.Get("code").Int()
}
