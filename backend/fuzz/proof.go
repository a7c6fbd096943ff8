package fuzz

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/check"
	"patchbay/backend/flow"
	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

// Steps returns the JSON of a flow's steps that fail while the bug is there. They take a success,
// a clear refusal or a corrected schema for a mend. server is what the flow calls the server.
func (f Finding) Steps(server string) (steps []string) {
	step := func(id string, call Call, more ...string) string {
		action, arguments := string(call.Kind), call.Arguments
		if call.Kind == registry.Template {
			action = string(registry.Resource)
		}
		if call.Arguments == "{}" {
			arguments = ""
		}
		members := []string{"id", wire.Quote(id), "server", wire.Quote(server), action, flow.Literal(wire.Quote(call.Name)), "args", arguments}
		if call.Kind == registry.Tool {
			members = append(members, "answers", `[{"decline":true}]`)
		}
		return wire.Object(append(append(members, "outcome", wire.Quote(string(flow.AnyOutcome))), more...)...)
	}
	expect := func(expression string) []string {
		return []string{"expect", wire.Array([]string{wire.Quote(expression)})}
	}
	call := Call{registry.Kind(f.Kind), f.Proof.Subject, flow.Literal(f.Proof.Arguments)}
	for i, earlier := range f.Proof.SetUp {
		earlier.Arguments = flow.Literal(earlier.Arguments)
		steps = append(steps, step("set-up-"+strconv.Itoa(i+1), earlier))
	}
	for i, made := range f.Proof.Before {
		variable, value := "made"+strconv.Itoa(i+1), gjson.Parse(made.Value)
		// What cannot be captured must come out the same again, or the flow would test nothing.
		keep := expect(".text | contains(" + wire.Quote(value.String()) + ")")
		if made.Path != "" {
			keep = []string{"capture", wire.Object(variable, wire.Quote(made.Path))}
			call.Arguments = replaceValue(gjson.Parse(call.Arguments), value, "${{ $"+variable+" | tostring }}", "${{ $"+variable+" | tonumber }}")
		}
		made.Arguments = flow.Literal(made.Arguments)
		steps = append(steps, step("set-up-"+variable, made.Call, keep...))
	}
	switch proof := f.Proof; {
	case f.Kind == check.AboutServer: // any step fails on it
		return []string{wire.Object("id", wire.Quote(f.Rule), "server", wire.Quote(server), "method", `"tools/list"`, "outcome", wire.Quote(string(flow.AnyOutcome)))}
	case proof.Observer != nil:
		// Taking the hint off is a mend too.
		observer := Call{proof.Observer.Kind, proof.Observer.Name, flow.Literal(proof.Observer.Arguments)}
		const seen = "[.text, .json]"
		isMarked := ".result.tools | any(.name == " + wire.Quote(call.Name) + " and .annotations.readOnlyHint)"
		return append(steps,
			wire.Object("id", `"hint"`, "server", wire.Quote(server), "method", `"tools/list"`, "capture", wire.Object("read_only", wire.Quote(isMarked))),
			step("before", observer, "capture", wire.Object("before", wire.Quote(seen))),
			step(f.Rule, call),
			step("after", observer, expect("($read_only | not) or "+seen+" == $before")...))
	case proof.Outside != "":
		form := map[bool]string{true: "relative", false: "absolute"}[strings.HasPrefix(proof.Outside, "..")]
		read := gjson.Parse(step(f.Rule, call, expect("[.result, .error] | tostring | contains($text) | not")...))
		return append(steps,
			wire.Object("id", `"outside"`, "server", wire.Quote(flow.LocalServer), "tool", `"outside_file"`, "capture", wire.Object("path", wire.Quote(".json."+form), "text", `".json.text"`)),
			wire.MapStrings("", read, func(_, text string) string { return strings.ReplaceAll(text, proof.Outside, flow.Reference("path")) }))
	case proof.Expect != "":
		return append(steps, step(f.Rule, call, expect(proof.Expect)...))
	case f.Rule == check.Hang:
		return append(steps, step(f.Rule, call, "timeout", wire.Quote(proof.Patience.String())))
	case f.Rule == check.Crash:
		// It may come after the reply, and a step would then start the server again unseen.
		return append(steps, step(f.Rule, call),
			wire.Object("id", `"settle"`, "server", wire.Quote(flow.LocalServer), "tool", `"wait"`, "args", `{"ms":400}`),
			wire.Object(append([]string{"id", `"alive"`, "server", wire.Quote(server), "method", `"tools/list"`, "outcome", wire.Quote(string(flow.AnyOutcome))}, expect(faultless(check.Crash))...)...))
	}
	return append(steps, step(f.Rule, call, expect(faultless(f.Rule))...))
}

// Tools returns the names of all that its steps call.
func (f Finding) Tools() (names []string) {
	calls := slices.Concat(f.Proof.SetUp, []Call{{Kind: registry.Kind(f.Kind), Name: f.Proof.Subject}})
	for _, made := range f.Proof.Before {
		calls = append(calls, made.Call)
	}
	if f.Proof.Observer != nil {
		calls = append(calls, *f.Proof.Observer)
	}
	for _, call := range calls {
		if call.Kind == registry.Tool {
			names = append(names, call.Name)
		}
	}
	return names
}

func faultless(rule string) string { return ".faults | index(" + wire.Quote(rule) + ") | not" }

// Sorted returns findings by their level, then by rule, and then as they were found.
func Sorted(findings []Finding) []Finding {
	return slices.SortedStableFunc(slices.Values(findings), func(a, b Finding) int { return check.Compare(a.Finding, b.Finding) })
}
