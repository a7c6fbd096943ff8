package bridge

import (
	"slices"
	"strings"

	"patchbay/backend/flow"
	"patchbay/backend/fuzzrun"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// FuzzTool is a tool as a run would treat it.
type FuzzTool struct {
	Name          string `json:"name"`
	NeedsAllowing bool   `json:"needsAllowing"`
	Destructive   bool   `json:"destructive"`
}

// FuzzChoices is what the user has chosen for a run. A bound of 0 is the default.
type FuzzChoices struct {
	// Revision and Generation are those of the ServerView that they were chosen for.
	Revision   string `json:"revision"`
	Generation string `json:"generation"`
	// Allowed has tools as the user saw them.
	Allowed       []FuzzTool `json:"allowed"`
	ConfirmedHost string     `json:"confirmedHost"`
	Seed          uint64     `json:"seed"`
	Calls         int        `json:"calls"`
	Seconds       float64    `json:"seconds"`
}

// FuzzView is how a run of the fuzzer stands.
type FuzzView struct {
	State     flow.State    `json:"state"`
	Reason    string        `json:"reason,omitempty"` // why it is outdated or skipped
	Failure   *wire.Failure `json:"failure,omitempty"`
	Findings  []FuzzFinding `json:"findings"` // errors first
	Counts    ProblemCounts `json:"counts"`   // of those that are not gone
	Share     float64       `json:"share"`    // below 1 unless it got to its end
	Calls     int           `json:"calls"`
	Restarts  int           `json:"restarts"`
	Seed      uint64        `json:"seed"`
	Ms        float64       `json:"ms"`
	LeftOut   []string      `json:"leftOut"`
	Unreached []string      `json:"unreached"`
	Cut       string        `json:"cut"` // "calls" or "time", if that bound ended it early
}

// FuzzScope is what is known of a run before it starts.
type FuzzScope struct {
	Tools          []FuzzTool `json:"tools"`
	DefaultCalls   int        `json:"defaultCalls"`
	DefaultSeconds float64    `json:"defaultSeconds"`
}

// FuzzScope has a server's tools as far as they are known. It starts nothing.
func (a *API) FuzzScope(server string) (FuzzScope, error) {
	list, err := a.core.Pool.Catalog(a.server(server), registry.Tool)
	return FuzzScope{Tools: fuzzTools(list), DefaultCalls: fuzzrun.DefaultCalls, DefaultSeconds: fuzzrun.DefaultTime.Seconds()}, err
}

// fuzzTools has one for each name, with the worst that is said of that name.
func fuzzTools(list *registry.List) []FuzzTool {
	tools, places := []FuzzTool{}, map[string]int{}
	if list == nil {
		return tools
	}
	for _, definition := range list.Definitions {
		if definition.Name == "" || definition.Rejected {
			continue
		}
		if _, isListed := places[definition.Name]; !isListed {
			places[definition.Name] = len(tools)
			tools = append(tools, FuzzTool{Name: definition.Name})
		}
		tool := &tools[places[definition.Name]]
		tool.NeedsAllowing = tool.NeedsAllowing || !fuzzrun.CallsUnasked(definition)
		tool.Destructive = tool.Destructive || definition.Destructive
	}
	return tools
}

// FuzzHost returns the other machine that a server runs on, which the user has to confirm; or "".
func (a *API) FuzzHost(server string) (string, error) {
	return a.core.Fuzz.RemoteHost(a.ctx, a.server(server))
}

// StartFuzz begins a run, unless the server is no longer the one that the choices were made for.
func (a *API) StartFuzz(server string, choices FuzzChoices) error {
	ref := a.server(server)
	views, err := a.Servers()
	if err != nil {
		return err
	}
	isMeant := func(view ServerView) bool {
		return view.Name == server && view.Revision == choices.Revision && view.Generation == choices.Generation
	}
	if !slices.ContainsFunc(views, isMeant) {
		return reject.Invalid("nothing was sent, because %s changed meanwhile", server)
	}
	host, err := a.core.Fuzz.RemoteHost(a.ctx, ref)
	if err != nil {
		return err
	}
	if host != choices.ConfirmedHost {
		return fuzzrun.ErrRemote
	}
	allow, err := a.stillAllowed(ref, choices.Allowed)
	if err != nil {
		return err
	}
	return a.core.FuzzRuns.Start(a.ctx, ref, fuzzrun.Options{Allow: allow, Seed: choices.Seed, Calls: choices.Calls, Seconds: choices.Seconds, MayBeRemote: host != ""})
}

var globQuoter = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)

// stillAllowed returns a glob for each allowed tool that the server lists as the user saw it, which may have been in a cache.
func (a *API) stillAllowed(ref servers.Ref, allowed []FuzzTool) (globs []string, err error) {
	if len(allowed) == 0 {
		return nil, nil
	}
	list, err := a.core.Pool.List(a.ctx, ref, registry.Tool)
	for _, tool := range fuzzTools(list) {
		if slices.Contains(allowed, tool) {
			globs = append(globs, globQuoter.Replace(tool.Name))
		}
	}
	return globs, err
}

// RetryFuzz tries the findings of a server's latest run again, and returns at once.
func (a *API) RetryFuzz(server string, allowed []FuzzTool) error {
	ref := a.server(server)
	allow, err := a.stillAllowed(ref, allowed)
	if err != nil {
		return err
	}
	return a.core.FuzzRuns.Retry(a.ctx, ref, allow)
}

// CancelFuzz ends a server's run or retry. It then restarts the server, which the last call may have blocked.
func (a *API) CancelFuzz(server string) {
	ref := a.server(server)
	wasRunning := a.core.FuzzRuns.State(ref).State == flow.Running
	a.core.FuzzRuns.Cancel(ref)
	if wasRunning && a.core.Pool.State(ref).Status == session.Connected {
		_ = a.core.Pool.Restart(a.ctx, ref) // its status shows a failure
	}
}

// Fuzz returns a server's latest run.
func (a *API) Fuzz(server string) (FuzzView, error) {
	return fuzzView(a.core.FuzzRuns.State(a.server(server))), nil
}

func fuzzView(run fuzzrun.State) FuzzView {
	view := FuzzView{
		State: run.State, Reason: run.Reason, Failure: run.Failure, Share: run.Share, Calls: run.Calls, Restarts: run.Restarts,
		Seed: run.Seed, Ms: run.Ms, LeftOut: notNil(run.LeftOut), Unreached: notNil(run.Unreached), Cut: run.Cut,
	}
	view.Findings, view.Counts = fuzzFindings(run.Findings, run.Standings)
	return view
}

// fuzzedInProject returns the project's servers that are being fuzzed.
func (a *API) fuzzedInProject() []servers.Ref {
	return slices.DeleteFunc(slices.Clone(a.core.Servers.Project().Refs()), func(ref servers.Ref) bool { return a.core.FuzzRuns.State(ref).State != flow.Running })
}
