package health

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"patchbay/backend/flow"
)

func number(n int) string { return humanize.Comma(int64(n)) }

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

// joined leaves out the parts that are empty.
func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

func (f Facts) whyUnknown() string {
	if f.Basis == Incomplete {
		return "The list of tools is incomplete"
	}
	return "Its tools are not listed yet"
}

func (f Facts) problems() Aspect {
	a := Aspect{Step: ShowProblems, Invite: "Show problems", Count: f.Errors + f.Warnings, Detail: "In its definitions and frames so far"}
	a.Figure = joined(", ", when(f.Errors > 0, count(f.Errors, "error")), when(f.Warnings > 0, count(f.Warnings, "warning")))
	switch {
	case f.Errors > 0:
		a.Tone, a.Invite, a.urgency = Bad, "Fix "+count(f.Errors, "error"), broken
	case f.Warnings > 0:
		a.Tone = Warning
	case !f.knowsAllTools():
		a.Figure, a.Detail = "Not checked", f.whyUnknown()
	default:
		a.Tone, a.Figure = Good, "None found"
	}
	return a
}

func who(hosts []string) string {
	if len(hosts) == 1 {
		return hosts[0]
	}
	return count(len(hosts), "host")
}

func (f Facts) hosts() Aspect {
	breaking, altering := f.Hosts.Breaking, f.Hosts.Altering
	a := Aspect{Step: ShowHosts, Invite: "Compare hosts", Count: len(breaking) + len(altering)}
	checked := "Of " + count(f.Hosts.Checked, "host") + " checked"
	switch {
	case len(breaking) > 0:
		a.Tone, a.Figure, a.Invite, a.urgency = Bad, who(breaking)+" would reject tools", "See why", refused
		a.Detail = checked
		if len(altering) > 0 { // the figure then has the number that the strip shows
			a.Figure = "Problems in " + count(a.Count, "host")
			a.Detail = number(len(breaking)) + " would reject tools, " + number(len(altering)) + " would alter them"
		}
	case len(altering) > 0:
		a.Tone, a.Figure, a.Detail = Warning, who(altering)+" would alter tools", checked
	case !f.knowsAllTools():
		a.Figure, a.Detail = "Not checked", f.whyUnknown()
	case f.Tools == 0:
		a.Figure, a.Detail = "Nothing to check", "It lists no tools"
	case f.Hosts.Checked == 0:
		a.Figure, a.Detail, a.Invite = "Not checked", "No host with known rules is chosen", "Choose hosts"
	default:
		a.Tone, a.Figure, a.Detail = Good, "Every tool is taken", "By the known rules of "+count(f.Hosts.Checked, "host")
	}
	return a
}

func (f Facts) bugs() Aspect {
	run := f.Fuzz
	a := Aspect{Step: ShowBugs, Invite: "Show the run", Detail: "In " + count(run.Calls, "call")}
	if run.OfTests {
		a.Step, a.Detail = ShowTests, a.Detail+" of the project's tests"
	}
	switch {
	case run.State == flow.Pending:
		a = Aspect{Figure: "Not looked for", Detail: "Fuzzes read-only tools, and restarts it", Step: FindBugs, Invite: "Find bugs"}
		if f.Tools > 0 {
			a.urgency = untried
		}
	case run.State == flow.Running:
		a.Figure, a.Detail, a.Count = "Looking…", count(run.Bugs, "bug")+" so far", run.Bugs
	case run.State == flow.Outdated:
		a.Figure, a.Detail, a.urgency = "Outdated", cmp.Or(run.Reason, "The server has changed since this ran."), untried
	case run.Bugs > 0:
		a.Tone, a.Figure, a.Count = Bad, count(run.Bugs, "bug"), run.Bugs
		a.Invite, a.urgency = "Fix "+a.Figure, broken
	case run.State == flow.Cancelled:
		a.Figure, a.Detail = "Cancelled", "The run did not get to its end"
	case run.Broke || run.State == flow.Failed:
		a.Tone, a.Figure, a.Detail = Warning, "Could not finish", "The run did not get to its end"
	case run.State == flow.Skipped || run.Calls == 0:
		a.Figure, a.Detail = "Nothing was called", "No tool is marked read-only or allowed"
	case run.Gone > 0:
		a.Figure, a.Detail = "Those found are gone", "Run again to look for others"
	case run.Cut:
		a.Figure, a.Detail = "None so far", "Cut short after "+count(run.Calls, "call")
	case run.Missed > 0:
		a.Figure, a.Detail = "None so far", a.Detail+"; "+number(run.Missed)+" left out or not reached"
	case run.Earlier:
		a.Figure, a.Detail, a.urgency = "None found", "On an earlier connection, in "+count(run.Calls, "call"), untried
	default:
		a.Tone, a.Figure = Good, "None found"
	}
	return a
}

func (f Facts) tests() Aspect {
	t := f.Tests
	a := Aspect{Step: RunFlows, Invite: "Run all flows", Count: t.Failed}
	if f.InProject {
		a.Step, a.Invite = ShowTests, "Show tests"
	}
	if t.Flows+t.Unreadable == 0 {
		a.Figure, a.Detail = "None yet", "Run a tool, then Save as test"
		a.Step, a.Invite = WriteTest, "Write a first test"
		if f.Tools > 0 {
			a.urgency = untried
		}
		return a
	}
	a.Figure = count(t.Flows, "flow")
	if f.knowsAllTools() && t.Total > 0 {
		a.Figure = number(t.Covered) + " of " + count(t.Total, "tool") + " covered"
	}
	switch {
	case t.Failed > 0 && t.Unrecorded == t.Failed:
		a.Tone, a.Figure, a.Detail, a.urgency = Bad, count(t.Failed, "flow")+" to record", "An eval needs recording: press Record", broken
	case t.Failed > 0:
		a.Tone, a.Figure, a.Detail, a.urgency = Bad, count(t.Failed, "flow")+" failed", "Of "+number(t.Flows)+" for this server", broken
		a.Detail += when(t.Unrecorded > 0, "; "+number(t.Unrecorded)+" to record")
	case t.Unreadable > 0:
		a.Tone, a.Figure, a.urgency = Warning, count(t.Unreadable, "flow")+" cannot be loaded", broken
		a.Detail = "Run all to see why"
		if t.Passed > 0 {
			a.Detail = number(t.Passed) + " passed; run all to see why"
		}
	case t.Outdated > 0:
		a.Detail, a.urgency = "Outdated: run "+count(t.Outdated, "flow")+" again", untried
	case t.Passed == 0:
		a.Detail, a.urgency = "From reading "+count(t.Flows, "flow")+", not a run", untried
	case t.Earlier:
		a.Detail, a.urgency = "On an earlier connection: "+number(t.Passed)+" of "+number(t.Flows)+" passed", untried
	case t.Passed < t.Flows:
		a.Detail, a.urgency = number(t.Passed)+" passed; "+count(t.Flows-t.Passed, "flow")+" only read", untried
	default:
		a.Detail = "From a run: " + count(t.Passed, "flow") + " passed"
		if t.Total > 0 && t.Covered == t.Total {
			a.Tone = Good
		}
	}
	return a
}

func (f Facts) cost() Aspect {
	a := Aspect{Step: ShowCost, Invite: "Show by tool"}
	switch {
	case !f.knowsAllTools():
		a.Figure, a.Detail = "Not counted", f.whyUnknown()
	case !f.Counted:
		a.Figure, a.Detail, a.Invite = "Not counted", count(f.Tools, "tool")+" take a moment", "Count tokens"
	default:
		a.Figure, a.Detail = count(f.Tokens, "token"), "Estimated, for "+count(f.ModelTools, "tool")
	}
	return a
}

func (f Facts) model() Aspect {
	a := Aspect{Step: Chat, Invite: "Chat with a model", Figure: count(f.Tests.Evals, "eval step"), Detail: "A chat can be saved as an eval"}
	if f.Tests.Evals > 0 {
		return a
	}
	a.Figure, a.Invite = "No evals yet", "Try it with a model"
	if !f.HasModel {
		a.Detail = "Add a model, chat, and save an eval"
	}
	if f.Tools > 0 {
		a.urgency = optional
	}
	return a
}
