package flow

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"patchbay/backend/textfile"
	"patchbay/backend/wire"
)

// Blank is a flow with no steps.
const Blank = "version: 1\nsteps: []\n"

// Editor changes a flow as JSON; Text then changes only the values concerned.
// The first error sticks, so several edits can be made and checked as one.
type Editor struct {
	text     string
	given    []string
	original *Flow
	document string
	steps    []editedStep
	captured map[string]bool // every variable's name
	err      error
}

type editedStep struct {
	id, server, json string
	origin           int // its place in the file; -1 for a new one
}

func (s editedStep) namesServer() bool {
	return s.server != "" && gjson.Get(s.json, "server").String() == s.server
}

// Edit begins to edit a flow, which must have no problems. given is as for Parse.
func Edit(text string, given ...string) (*Editor, error) {
	flow, err := Parse(text, given)
	if err != nil {
		return nil, err
	}
	e := &Editor{text: text, given: given, original: flow, captured: map[string]bool{itemVariable: true}}
	for _, name := range given {
		e.captured[name] = true
	}
	e.document, err = textfile.YAML(text)
	for i, step := range gjson.Get(e.document, "steps").Array() {
		e.steps = append(e.steps, editedStep{flow.Steps[i].ID, flow.Steps[i].Server, step.Raw, i})
		for _, capture := range flow.Steps[i].Captures {
			e.captured[capture.Name] = true
		}
	}
	for _, variable := range flow.Vars {
		e.captured[variable.Name] = true
	}
	return e, err
}

// Text returns the edited file. It refuses an edit that would break the flow.
func (e *Editor) Text() (string, error) {
	if e.err != nil {
		return "", e.err
	}
	servers := slices.Collect(maps.Keys(gjson.Get(e.document, "servers").Map()))
	for _, step := range e.steps {
		if step.server != LocalServer && step.server != "" && !slices.Contains(servers, step.server) {
			servers = append(servers, step.server)
		}
	}
	var steps []string
	var origins []int
	named := len(gjson.Get(e.document, "servers").Map()) > 0 || slices.ContainsFunc(e.steps, func(step editedStep) bool {
		return step.server != LocalServer && step.namesServer()
	})
	for _, step := range e.steps {
		// A step that has relied on the file naming one server may now have to name it.
		if step.server != "" && step.server != LocalServer && !step.namesServer() && (len(servers) > 1 || !named) {
			step.json = withKey(step.json, "server", wire.Quote(step.server))
			named = true
		}
		steps = append(steps, step.json)
		origins = append(origins, step.origin)
	}
	wanted := e.document
	if len(steps) > 0 || gjson.Get(wanted, "steps").IsArray() {
		wanted = wire.Set(wanted, "steps", wire.Array(steps))
	}
	text, err := rewrite(e.text, wanted, origins)
	var edited parser
	if err == nil {
		text = withoutStrayAnchors(text)
		_, err = edited.parse(text, e.given)
	}
	if problems, ok := errors.AsType[Problems](err); ok {
		err = cmp.Or(e.dependents(edited.unknown), errors.New(problems[0].Message)) // its line is one of a file that was never written
	}
	return text, err
}

func (e *Editor) find(id string) *editedStep {
	if place := e.place(id); place >= 0 {
		return &e.steps[place]
	}
	return &editedStep{json: "{}"}
}

// Subject returns a step's server, and its tool or prompt if it has one.
func (e *Editor) Subject(id string) (server, tool string) {
	step := e.find(id)
	return step.server, cmp.Or(gjson.Get(step.json, "tool").Str, gjson.Get(step.json, "prompt").Str)
}

// Value returns the JSON of a step's key, or "".
func (e *Editor) Value(id, key string) string { return gjson.Get(e.find(id).json, key).Raw }

func (e *Editor) place(id string) int {
	place := slices.IndexFunc(e.steps, func(step editedStep) bool { return step.id == id })
	if place < 0 {
		e.err = cmp.Or(e.err, fmt.Errorf("there is no step %q", id))
	}
	return place
}

var notInName = regexp.MustCompile(`\W+`)

func identifier(words, otherwise string) string {
	name := cmp.Or(strings.Trim(notInName.ReplaceAllString(words, "_"), "_"), otherwise)
	if name[0] <= '9' {
		return "_" + name
	}
	return name
}

var templateVariables = regexp.MustCompile(`\{[^{}]*\}`)

// lastPart returns what follows the last slash of a name or a URI, a template's variables aside.
func lastPart(name string) string {
	name = strings.TrimRight(templateVariables.ReplaceAllString(name, ""), "/")
	return name[strings.LastIndex(name, "/")+1:]
}

// Add appends a step and returns its id, which is made from its name. action
// is one of Actions.
func (e *Editor) Add(server, action, name string) string {
	ids := map[string]bool{}
	for _, step := range e.steps {
		ids[step.id] = true
	}
	id := freeName(identifier(lastPart(name), action), ids)
	e.steps = append(e.steps, editedStep{id, server, wire.Object("id", wire.Quote(id), "server", wire.Quote(server), action, Literal(wire.Quote(name))), -1})
	return id
}

// Remove takes out a step, and the values in arguments that were wired to it alone.
func (e *Editor) Remove(id string) {
	place := e.place(id)
	if place < 0 {
		return
	}
	for name := range gjson.Get(e.steps[place].json, "capture").Map() {
		for _, later := range e.steps[place+1:] {
			for argument := range gjson.Get(later.json, "args").Map() {
				e.dropFrom(later.id, argument, func(expr Expr, whole bool) bool { return whole && expr.Source == "$"+name })
			}
			if gjson.Get(later.json, "capture").Map()[name].Exists() {
				break // from here on the variable is that step's
			}
		}
	}
	e.steps = slices.Delete(e.steps, place, place+1)
	e.setIn("layout", id, "")
}

// Move puts a step before another, or with none last.
func (e *Editor) Move(id, before string) {
	if place := e.place(id); place >= 0 && id != before {
		moved := e.steps[place]
		e.steps = slices.Delete(e.steps, place, place+1)
		if place = len(e.steps); before != "" {
			place = max(0, e.place(before))
		}
		e.steps = slices.Insert(e.steps, place, moved)
	}
}

// Set gives one of a step's keys a value, as JSON; "" removes the key.
func (e *Editor) Set(id, key, value string) {
	if value != "" && wire.CheckJSON(value) != nil {
		e.err = cmp.Or(e.err, fmt.Errorf("the value of %s is not valid JSON", key))
		return
	}
	repeated, _ := errors.AsType[*jsontext.SyntacticError](jsontext.NewDecoder(strings.NewReader(value)).SkipValue())
	if repeated != nil && errors.Is(repeated, jsontext.ErrDuplicateName) {
		e.err = cmp.Or(e.err, fmt.Errorf("the key %q is used twice in %s", repeated.JSONPointer.LastToken(), key))
		return
	}
	step := e.find(id)
	if step.json = withKey(step.json, key, value); key == "server" {
		step.server = gjson.Parse(value).Str
	}
}

// Expect adds an expectation, unless the step has it.
func (e *Editor) Expect(id, expression string) {
	step := e.find(id)
	step.json = expecting(step.json, expression)
}

// ExpectOfCase adds an expectation to one of a step's rows, unless that has it.
func (e *Editor) ExpectOfCase(id, caseID, expression string) {
	e.changeCase(id, caseID, func(row string) string { return expecting(row, expression) })
}

// expecting returns the JSON of a step or a row, with an expectation.
func expecting(step, expression string) string {
	var all []string
	for _, existing := range gjson.Get(step, "expect").Array() {
		if existing.Str == expression {
			return step
		}
		all = append(all, existing.Raw)
	}
	return withKey(step, "expect", wire.Array(append(all, wire.Quote(expression))))
}

// Capture returns the variable in which a step captures an expression, adding
// one that is named after its last word if need be.
func (e *Editor) Capture(id, expression string) string { return e.captureExcept(id, expression, nil) }

func (e *Editor) captureExcept(id, expression string, unfit []string) string {
	captures := gjson.Get(e.find(id).json, "capture")
	for name, existing := range captures.ForEach {
		if existing.Str == expression && !slices.Contains(unfit, name.Str) {
			return name.Str
		}
	}
	words := regexp.MustCompile(`[A-Za-z_][\w-]*`).FindAllString(expression, -1)
	name := freeName(identifier(strings.Join(words[max(0, len(words)-1):], ""), "value"), e.captured)
	e.Set(id, "capture", withMember(captures.Raw, name, wire.Quote(expression)))
	return name
}

// Wire feeds an expression over one step's result to an argument of another,
// which moves after the first if it was before it.
func (e *Editor) Wire(from, expression, to, argument string) {
	if from == to {
		e.err = cmp.Or(e.err, errors.New("a step cannot feed itself"))
	}
	variable := e.captureExcept(from, expression, e.capturedBetween(from, to))
	reference := wire.Quote(Reference(variable))
	e.Set(to, "args", withMember(gjson.Get(e.find(to).json, "args").Raw, argument, reference))
	if e.place(from) > e.place(to) {
		e.Move(from, to)
	}
}

// capturedBetween returns the variables that get another value on the way from one step to a later one.
func (e *Editor) capturedBetween(from, to string) (names []string) {
	for place := e.place(from) + 1; place < e.place(to); place++ {
		names = slices.AppendSeq(names, maps.Keys(gjson.Get(e.steps[place].json, "capture").Map()))
	}
	return names
}

// Unwire removes the expressions that use a variable from an argument, and leaves the rest of it.
func (e *Editor) Unwire(id, argument, variable string) {
	e.dropFrom(id, argument, func(expr Expr, _ bool) bool { return slices.Contains(expr.Variables, variable) })
}

func (e *Editor) dropFrom(id, argument string, drop func(expr Expr, whole bool) bool) {
	args := gjson.Get(e.find(id).json, "args")
	value := args.Map()[argument]
	if rest := without(value, drop); !same(rest, value.Raw) {
		e.Set(id, "args", withMember(args.Raw, argument, rest))
	}
}

// Place records where a step is on the canvas.
func (e *Editor) Place(id string, x, y float64) {
	e.Set(id, "id", wire.Quote(id))
	e.setIn("layout", id, fmt.Sprintf("[%d,%d]", int(math.Round(x)), int(math.Round(y))))
}

// ForgetLayout lets the canvas lay the flow out.
func (e *Editor) ForgetLayout() { e.document = withMember(e.document, "layout", "") }

func (e *Editor) setIn(section, key, value string) {
	e.document = ordered(e.document, section, withMember(gjson.Get(e.document, section).Raw, key, value), []string{"version", "servers", "vars", "steps", "layout"})
}
