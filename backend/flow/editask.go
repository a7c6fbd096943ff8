package flow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// AddEval appends a step that asks a model, and returns its id, which is made from a name. It has no prompt yet.
func (e *Editor) AddEval(server, name string) string {
	id := e.Add(server, string(askAction), name)
	e.Set(id, string(askAction), "")
	return id
}

// SetOfCase is Set for one of a step's rows.
func (e *Editor) SetOfCase(id, caseID, key, value string) {
	e.changeCase(id, caseID, func(row string) string { return cmp.Or(withKey(row, key, value), "{}") })
}

func (e *Editor) changeCase(id, caseID string, change func(row string) string) {
	step := e.original.Step(id)
	rows := xslices.Map(gjson.Get(e.find(id).json, "cases").Array(), func(row gjson.Result) string { return row.Raw })
	if step == nil || step.Case(caseID) == nil || len(rows) != len(step.Cases) {
		e.err = cmp.Or(e.err, fmt.Errorf("the step has no case %q", caseID))
		return
	}
	at := slices.Index(step.Cases, step.Case(caseID))
	rows[at] = change(rows[at])
	e.Set(id, "cases", wire.Array(rows))
}

// NoCallExpectation holds if a model calls no tool.
const NoCallExpectation = ".calls == []"

// ToolExpectation holds if a model's call at a place, from 0, is of a tool.
func ToolExpectation(place int, tool string) string {
	return fmt.Sprintf(".calls[%d].tool == %s", place, wire.Quote(tool))
}

// ArgumentExpectation holds if that call has a value for an argument. It is "" for one that is too long to review.
func ArgumentExpectation(place int, name string, value gjson.Result) string {
	literal := literalOf(value)
	if literal == "" {
		return ""
	}
	return fmt.Sprintf(".calls[%d].args%s == %s", place, wire.PathStep(wire.Quote(name)), literal)
}

// GlobOf returns the pattern that matches only a name.
func GlobOf(name string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(name)
}
