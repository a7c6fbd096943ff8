package bridge

import (
	"slices"

	"patchbay/backend/flow"
	"patchbay/backend/fuzzrun"
	"patchbay/backend/health"
	"patchbay/backend/registry"
	"patchbay/backend/servers"
	"patchbay/backend/session"
)

// Counting the tokens of more tools than this would slow the window, so it waits for the user to ask.
const mostToolsCounted = 500

// Health says how a server is doing, for the hosts with these ids. It sends nothing, and starts nothing.
func (a *API) Health(server string, hosts []string) (health.Report, error) {
	ref := a.server(server)
	list, err := a.core.Pool.Catalog(ref, registry.Tool)
	if err != nil {
		return health.Report{}, err
	}
	// Neither unreadable models nor a missing folder of flows is the server's fault, and each is reported in its own place.
	models, _ := a.core.Models.All()
	paths, _ := a.core.FlowFiles.Paths()
	facts := health.Facts{
		Basis: a.basisOf(ref, list), InProject: ref.Snapshot() != "", HasModel: len(models) > 0,
		Fuzz: a.latestFuzz(ref), Tests: a.core.TestRuns.TestsOf(a.core.Servers.Project(), ref, paths),
	}
	problems, err := a.CountProblems(server)
	facts.Errors, facts.Warnings = problems.Errors, problems.Warnings
	if err == nil && facts.Basis != health.Unknown {
		err = a.addDefinitions(&facts, server, list, hosts)
	}
	return health.Of(facts), err
}

// FlowsNaming counts the flows in the folder of flows that a new name for a saved server would break.
func (a *API) FlowsNaming(server string) (int, error) {
	paths, _ := a.core.FlowFiles.Paths() // a missing folder has none
	return a.core.TestRuns.TestsOf(a.core.Servers.Project(), a.server(server), paths).Flows, nil
}

func (a *API) basisOf(ref servers.Ref, list *registry.List) health.Basis {
	status := a.core.Pool.State(ref).Status
	switch {
	case status == session.Connecting, status == session.Connected && !a.core.Pool.HasListed(ref, registry.Tool):
		return health.Unknown
	case list.Partial:
		return health.Incomplete
	case status == session.Connected:
		return health.Live
	case len(list.Definitions) == 0:
		return health.Unknown
	case ref.Snapshot() != "" && !a.core.Pool.HasListed(ref, registry.Tool):
		return health.Snapshot
	}
	return health.LastConnection
}

func (a *API) addDefinitions(facts *health.Facts, server string, list *registry.List, hosts []string) (err error) {
	facts.Tools, facts.FirstTool = len(list.Definitions), firstToTry(list)
	if facts.Hosts, err = a.sortHosts(server, hosts); err != nil || facts.Tools > mostToolsCounted {
		return err
	}
	cost, err := a.Cost(server)
	facts.Tokens, facts.ModelTools, facts.Counted = cost.Total, len(cost.Tools), true
	return err
}

// firstToTry prefers a tool that changes nothing.
func firstToTry(list *registry.List) string {
	if len(list.Definitions) == 0 {
		return ""
	}
	at := slices.IndexFunc(list.Definitions, func(tool *registry.Definition) bool { return tool.ReadOnly && !tool.Rejected })
	return list.Definitions[max(at, 0)].Name
}

func (a *API) sortHosts(server string, chosen []string) (sorted health.Hosts, err error) {
	var ids, labels []string
	for _, host := range a.Hosts() {
		if host.Rules > 0 && slices.Contains(chosen, host.ID) {
			ids, labels = append(ids, host.ID), append(labels, host.Label)
		}
	}
	matrix, err := a.HostMatrix(server, ids)
	for at, column := range matrix.Columns {
		sorted.Checked++
		switch {
		case column.RefusesList || column.Refused+column.HiddenBy+column.Dropped > 0:
			sorted.Breaking = append(sorted.Breaking, labels[at])
		case column.Cut+column.Altered > 0:
			sorted.Altering = append(sorted.Altering, labels[at])
		}
	}
	return sorted, err
}

// latestFuzz is the run of Find bugs, or else that of the project's tests.
func (a *API) latestFuzz(ref servers.Ref) health.Fuzz {
	run, ofTests := a.core.FuzzRuns.State(ref), false
	if p := a.core.Servers.Project(); run.State == flow.Pending && p != nil && ref.Snapshot() != "" {
		if tested := a.core.TestRuns.Server(p, ref); tested.Fuzz != nil {
			run, ofTests = fuzzrun.State{Report: tested.Fuzz.Report, State: tested.Fuzz.State, Reason: tested.Reason, Connection: tested.Connection}, true
		}
	}
	view := fuzzView(run)
	bugs := view.Counts.Errors + view.Counts.Warnings
	return health.Fuzz{
		State: view.State, OfTests: ofTests, Bugs: bugs, Gone: len(view.Findings) - bugs, Calls: view.Calls,
		Missed: len(view.LeftOut) + len(view.Unreached), Cut: view.Cut != "", Broke: view.Failure != nil, Reason: view.Reason,
		Earlier: run.Connection != 0 && run.Connection != a.core.Pool.State(ref).Connection,
	}
}
