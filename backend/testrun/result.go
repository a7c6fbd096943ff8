package testrun

import (
	"slices"

	"patchbay/backend/check"
	"patchbay/backend/contract"
	"patchbay/backend/flow"
	"patchbay/backend/flowrun"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// Result is how a project's tests went, or stand. Its text is masked.
type Result struct {
	Environment string           `json:"environment"`
	State       flow.State       `json:"state"`
	Servers     []ServerResult   `json:"servers"`
	Flows       []flowrun.Report `json:"flows"`
	Coverage    Coverage         `json:"coverage"`
}

// ServerResult is the check of one server, and the comparison with its snapshot.
type ServerResult struct {
	Name     string        `json:"name"`
	Label    string        `json:"label"`
	Line     int           `json:"line"`              // in the project's file
	Failure  *wire.Failure `json:"failure,omitempty"` // why it gave no answer
	Check    Check         `json:"check"`
	Snapshot Snapshot      `json:"snapshot"`
	Fuzz     *Fuzzing      `json:"fuzz,omitempty"`   // nil unless the project asks for it
	Reason   string        `json:"reason,omitempty"` // why it is outdated
	// Connection is the last that its run opened. Only Background sets it.
	Connection int64 `json:"-"`
}

// Check is the lint of a server.
type Check struct {
	State    flow.State      `json:"state"`
	Ms       float64         `json:"ms"`
	Findings []check.Finding `json:"findings"` // warnings too, which fail it only if the project says so
	Ignored  int             `json:"ignored"`
}

// Snapshot is how a server's definitions differ from those in git.
type Snapshot struct {
	State   flow.State        `json:"state"`
	Path    string            `json:"path"`
	Changes []contract.Change `json:"changes"`
	Updated bool              `json:"updated"`           // the file has just been written, which accepts the changes
	Problem string            `json:"problem,omitempty"` // with the file, such as that there is none
}

// Coverage says which of the tools of the project's servers have answered a flow's call.
type Coverage struct {
	Covered  int            `json:"covered"`
	Total    int            `json:"total"`
	Untested []UntestedTool `json:"untested"`
	Unknown  []string       `json:"unknown"` // the servers that did not list their tools
}

// UntestedTool is one that no flow has called.
type UntestedTool struct {
	Server string `json:"server"` // the project's name for it
	Label  string `json:"label"`
	Name   string `json:"name"`
}

// Refused is the result of a plan that was not run, because of some of its flows.
func (p Plan) Refused(broken []flowrun.Report) Result {
	coverage := Coverage{Untested: []UntestedTool{}, Unknown: xslices.Map(p.Servers, servers.Ref.ShortName)}
	return Result{Environment: p.Project.Current.Name, State: flow.Failed, Servers: []ServerResult{}, Flows: broken, Coverage: coverage}
}

// verdict is Passed only if something has passed, and all else has too or was skipped.
func (r Result) verdict() flow.State {
	var states []flow.State
	for _, server := range r.Servers {
		states = append(states, server.Check.State, server.Snapshot.State)
		if server.Fuzz != nil {
			states = append(states, server.Fuzz.State)
		}
	}
	for _, report := range r.Flows {
		states = append(states, report.State)
	}
	for _, state := range []flow.State{flow.Running, flow.Failed, flow.Cancelled, flow.Outdated, flow.Pending} {
		if slices.Contains(states, state) {
			return state
		}
	}
	if len(r.Flows) > 0 && flowrun.AllSkipped(r.Flows) || !slices.Contains(states, flow.Passed) {
		return flow.Skipped
	}
	return flow.Passed
}
