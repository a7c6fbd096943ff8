package wire

import (
	"slices"
	"time"
)

// Outcome is where a call stands.
type Outcome string

// A call is Queued until it is sent, then Running, then one of the others for good.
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
	FromFuzz      Source = "fuzz"      // a call that shows a finding
	FromModel     Source = "model"     // in a chat or an eval
	FromApp       Source = "app"       // a tool's own interface
	FromTap       Source = "tap"       // a host, through a tap
	FromRecording Source = "recording" // someone else, in a recording that was opened
)

// Call is one thing that a user asked of a server. It may span many frames.
type Call struct {
	ID          int64
	Server      string
	Environment string // of its project, if that names any
	Source      Source
	Method      string
	Name        string // the tool, prompt, resource or template; empty for a composed call
	Arguments   string // for a composed call, all of its params
	Meta        string // the user's own _meta
	AsTask      bool
	Pinned      bool // pruning spares it
	Outcome     Outcome
	StartedAt   time.Time     // when it was asked for
	Duration    time.Duration // from sending to the end, without queueing and connecting
	Size        int           // of the answer, in bytes
	Failure     *Failure      // set when Outcome is Failed, or Interrupted while it was queued
	Flaws       []Flaw        // its server broke the protocol during it, whatever the Outcome

	Declined         bool // it was cancelled because the user turned its sampling request down
	HasLoadReport    bool // its stored answer is at LoadReportPath
	ArgumentsUnknown bool // Arguments and Meta are empty because they have not been stored
}

// LoadReportPath is where a load test's stored report has its summary. No server's reply is kept there.
const LoadReportPath = "load"

// Invalid reports whether its server broke a MUST during it.
func (c Call) Invalid() bool { return slices.ContainsFunc(c.Flaws, Flaw.IsError) }

// WentWrong reports whether the server's own log may explain how the call has ended. A failure with evidence has that log already.
func (c Call) WentWrong() bool {
	unexplained := c.Failure != nil && c.Failure.Evidence == "" && c.Failure.Code != Unsent && c.Failure.Code != Declined
	return c.Outcome == ToolError || c.Outcome == RPCError || unexplained || c.Invalid()
}

// Unfinished reports whether the call is waiting or running.
func (c Call) Unfinished() bool { return c.Outcome == Queued || c.Outcome == Running }

// IsLoad reports whether the call is a load test. One from a recording is known only by its answer.
func (c Call) IsLoad() bool { return c.Source == FromLoad || c.HasLoadReport }

// Task is where a call stands that the server has turned into a task.
type Task struct {
	ID      string `json:"id"`
	Status  string `json:"status"`
	Message string `json:"message"`
}
