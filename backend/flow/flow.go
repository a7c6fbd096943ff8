// Package flow reads, edits and runs flow files: saved requests, tests and
// flows, in one format.
package flow

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/jq"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// Suffix ends the name of a flow file.
const Suffix = ".flow.yaml"

// Flow is a file that has been read and checked.
type Flow struct {
	Servers     string // JSON in the usual mcpServers shape; empty for none
	ServersLine int
	Vars        []Var
	Steps       []*Step
	Ignore      []IgnoredRule // in every step
	Layout      map[string][2]float64
}

// IgnoredRule names a way of breaking the protocol that fails no step.
type IgnoredRule struct {
	ID   string
	Line int
}

// Var is a variable with its value in the file. A null one must be given for each run.
type Var struct {
	Name  string
	Value string // JSON
	Line  int
}

// Step is one call and what is expected of it.
type Step struct {
	ID     string // the file's, or one made from its place
	Line   int
	Server string // empty where the file leaves it to the run
	Action Action
	Name   *Template
	Args   *Template
	Eval

	Answers  []Answer
	Expect   []Expr
	Captures []Capture
	Outcome  wire.Outcome
	Ignore   []IgnoredRule

	If, Each, Until *Expr
	Retries         int
	Always          bool
	Timeout         time.Duration

	// Cases are its rows. Each holds only what the row itself says; see with.
	Cases []*Step

	// What the file has, for showing and editing.
	Settings    map[Setting]string
	AnswersJSON string
	Row         string // of a row: its JSON, without its id

	isNamed bool   // its id is the file's
	within  string // STEP/, for a row that has been laid over its step
}

// URITemplate returns a resource's URI without its ${{ }}, if it has variables for args to fill; else "".
func (s *Step) URITemplate() string {
	uri := gjson.Parse(without(gjson.Parse(s.Name.JSON), func(Expr, bool) bool { return true })).Str
	if s.Action != resourceAction || !strings.Contains(uri, "{") {
		return ""
	}
	return uri
}

// AnyOutcome is the outcome of a step that takes a result or an error, and leaves the rest to its expectations.
const AnyOutcome wire.Outcome = "any"

// Control puts in words what makes a step more than a plain call.
func (s *Step) Control() (words []string) {
	add := func(applies bool, word string) {
		if applies {
			words = append(words, word)
		}
	}
	for i, expr := range []*Expr{s.If, s.Each, s.Until} {
		if expr != nil {
			add(true, []string{"if ", "each ", "until "}[i]+expr.Source)
		}
	}
	add(s.isFirstChoice(), "first choice")
	add(s.Trials > 1, fmt.Sprint("trials ", s.Trials))
	add(s.Always, "always")
	add(s.Timeout > 0, "timeout "+s.Timeout.String())
	add(s.Outcome != wire.OK, "outcome "+string(s.Outcome))
	add(len(s.Answers) > 0, fmt.Sprint("answers ", len(s.Answers)))
	add(len(s.Cases) > 0, fmt.Sprint("cases ", len(s.Cases)))
	return words
}

// Action is the key that says what a step calls.
type Action string

const (
	toolAction     Action = "tool"
	resourceAction Action = "resource"
	promptAction   Action = "prompt"
	methodAction   Action = "method"
	askAction      Action = "ask" // an eval, in which a model makes the calls
)

// Actions gives the method of each. That of
// "method" is its value.
var Actions = map[Action]string{toolAction: wire.CallTool, resourceAction: wire.ReadResource, promptAction: wire.GetPrompt, methodAction: ""}

// Expr is an expression and where it stands.
type Expr struct {
	*jq.Expression
	Line int
}

// Capture keeps a value for later steps.
type Capture struct {
	Name string
	Expr
}

// Answer settles the questions that When is true of.
type Answer struct {
	When   *Expr  // nil for every question of its kind
	Action string // accept, decline, cancel or reply
	Value  *Template
}

// Problem is something wrong at a line of a file.
type Problem struct {
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// Problems is the error of a file that cannot be run.
type Problems []Problem

func (p Problems) Error() string { return p.In("") }

// Located gives the problems in an error the name of their file. It returns any other error as it is.
func Located(path string, err error) error {
	if problems, are := errors.AsType[Problems](err); are {
		return errors.New(problems.In(filepath.Base(path)))
	}
	return err
}

// In lists them as FILE:LINE: MESSAGE.
func (p Problems) In(path string) string {
	located := func(problem Problem) string { return fmt.Sprintf("%s:%d: %s", path, problem.Line, problem.Message) }
	return strings.Join(xslices.Map(p, located), "\n")
}

// Edge is a capture that a later step uses.
type Edge struct {
	From     string `json:"from"` // a step's id
	Variable string `json:"variable"`
	To       string `json:"to"`
	Argument string `json:"argument"` // the top-level argument that uses it; empty for any other use
}

// Edges returns them in the order of the steps that they lead to.
func (f *Flow) Edges() (edges []Edge) {
	source := map[string]string{}
	for _, step := range f.Steps {
		for _, use := range slices.Concat(step.inputs(), step.checks()) {
			edge := Edge{From: source[use.variable], Variable: use.variable, To: step.ID, Argument: use.argument}
			if edge.From != "" {
				edges = append(edges, edge)
			}
		}
		for _, capture := range step.Captures {
			source[capture.Name] = step.ID
		}
	}
	return xslices.Unique(edges)
}

// Step returns the step with this id, or nil.
func (f *Flow) Step(id string) *Step {
	if at := slices.IndexFunc(f.Steps, func(step *Step) bool { return step.ID == id }); at >= 0 {
		return f.Steps[at]
	}
	return nil
}

// Uses reports whether any step mentions a variable.
func (f *Flow) Uses(variable string) bool {
	return slices.ContainsFunc(f.Steps, func(step *Step) bool { return step.Uses(variable) })
}

// Uses reports whether the step mentions a variable.
func (s *Step) Uses(variable string) bool {
	return slices.ContainsFunc(slices.Concat(s.inputs(), s.checks()), func(use use) bool { return use.variable == variable })
}

// Recipients returns the names of the servers whose calls need a variable.
func (f *Flow) Recipients(variable string) (servers []string) {
	for _, step := range f.Steps {
		if slices.ContainsFunc(step.inputs(), func(use use) bool { return use.variable == variable }) {
			servers = append(servers, step.Server)
		}
	}
	return servers
}

// use is one mention of a variable.
type use struct {
	variable, argument string
	line               int
	tested             bool // it is taken for true or false
}

func (e *Expr) uses() (uses []use) {
	if e != nil {
		for _, name := range e.Variables {
			uses = append(uses, use{variable: name, line: e.Line, tested: slices.Contains(e.Tested, name)})
		}
	}
	return uses
}

// usesAsCondition is uses for an expression whose own value is taken for true or false.
func (e *Expr) usesAsCondition() []use {
	return xslices.Map(e.uses(), func(used use) use {
		used.tested = used.tested || slices.Contains(e.PassedOn, used.variable)
		return used
	})
}

// inputs returns the variables that a step needs to make its call.
func (s *Step) inputs() []use {
	uses := slices.Concat(s.If.usesAsCondition(), s.Each.uses(), s.Name.uses(), s.System.uses(), s.Args.uses(), s.Until.uses())
	for _, answer := range s.Answers {
		for _, used := range slices.Concat(answer.When.usesAsCondition(), answer.Value.uses()) {
			used.argument = "" // a field of an answer is no argument, even if one has its name
			uses = append(uses, used)
		}
	}
	for _, row := range s.Cases {
		for _, used := range row.inputs() {
			used.argument = "" // nor is a row's argument the step's
			uses = append(uses, used)
		}
	}
	return uses
}

// readsCall reports whether the call before a step may decide if it sends, or what.
func (s *Step) readsCall() bool {
	return s.If != nil && s.If.ReadsInput || s.Each != nil && s.Each.ReadsInput || s.Name.readsCall() || s.System.readsCall() || s.Args.readsCall() ||
		slices.ContainsFunc(s.Cases, (*Step).readsCall)
}

// checks returns those that it needs afterwards.
func (s *Step) checks() (uses []use) {
	for _, capture := range s.Captures {
		uses = append(uses, capture.uses()...)
	}
	for _, expectation := range s.Expect {
		uses = append(uses, expectation.uses()...)
	}
	for _, row := range s.Cases {
		uses = append(uses, row.checks()...)
	}
	return uses
}
