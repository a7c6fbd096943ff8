package flow

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"patchbay/backend/eval"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// Eval is what a step that asks a model has besides its prompt, which is its Name. What the file leaves out is zero.
type Eval struct {
	System       *Template
	Tools, Allow []string // globs
	FirstChoice  *bool
	Turns        int
	Trials       int
	Pass         float64
	WrittenBy    string
}

const (
	mostTrials = 1000
	mostTurns  = 100
)

var (
	evalKeys     = []string{"ask", "system", "tools", "allow", "firstChoice", "turns", "trials", "pass", "writtenBy"}
	callOnlyKeys = []string{"args", "until", "retries", "outcome"}

	evalFields      = []string{"calls", "text", "turns", "tokens"}
	modelCallFields = []string{"tool", "args", "outcome", "json", "text"}
)

// IsEval reports whether a step asks a model.
func (s *Step) IsEval() bool { return s.Action == askAction }

// asksModel looks ahead, since what a step's expressions see depends on it. Its rows alone may have the prompts.
func asksModel(step *yaml.Node) bool {
	var quiet parser // what is amiss is said when the step is read
	keysOf := func(node *yaml.Node) map[string]*yaml.Node {
		keys := map[string]*yaml.Node{}
		quiet.members(node, "", nil, func(key string, value *yaml.Node) { keys[key] = value })
		return keys
	}
	keys := keysOf(step)
	for action := range Actions {
		if keys[string(action)] != nil {
			return false
		}
	}
	return keys["ask"] != nil || keys["cases"] != nil && slices.ContainsFunc(keys["cases"].Content, func(row *yaml.Node) bool { return keysOf(row)["ask"] != nil })
}

// suits refuses a key that means nothing in this kind of step.
func (p *parser) suits(key string, value *yaml.Node) bool {
	switch {
	case p.inEval && slices.Contains(callOnlyKeys, key):
		p.fail(value, "%s does not go with ask: the model makes the calls, and expect judges them", key)
	case !p.inEval && key == "ask":
		p.fail(value, "a step has only one of tool, resource, prompt, method and ask")
	case !p.inEval && slices.Contains(evalKeys, key):
		p.fail(value, "%s goes with ask", key)
	default:
		return true
	}
	return false
}

func (p *parser) evalKey(step *Step, key string, value *yaml.Node) {
	switch key {
	case "ask":
		step.Name = p.words(value, key)
	case "system":
		step.System = p.words(value, key)
	case "tools":
		if step.Tools = p.globs(value, key); len(step.Tools) == 0 {
			p.fail(value, "tools is empty: name those that the model is shown, or remove the key to show it all")
		}
	case "allow":
		step.Allow = p.globs(value, key)
	case "firstChoice":
		if step.FirstChoice = new(asJSON(value) == "true"); !*step.FirstChoice && asJSON(value) != "false" {
			p.fail(value, "firstChoice is true or false")
		}
	case "turns":
		step.Turns = p.count(value, key, mostTurns)
	case "trials":
		step.Trials = p.count(value, key, mostTrials)
	case "pass":
		if step.Pass, _ = strconv.ParseFloat(asJSON(value), 64); step.Pass <= 0 || step.Pass > 1 {
			p.fail(value, "pass is the share of trials that must hold: above 0 and at most 1, such as 0.8")
		}
	case "writtenBy":
		if step.WrittenBy = value.Value; step.WrittenBy != "model" {
			p.fail(value, "writtenBy is model, or is left out")
		}
	}
}

// words is a template that is text, even if it reads as a number.
func (p *parser) words(node *yaml.Node, what string) *Template {
	text := p.text(node, what)
	if text != "" && strings.TrimSpace(text) == "" {
		p.fail(node, "%s is blank", what)
	}
	p.checkWhole(node)
	template, problems := newTemplate(wire.Quote(text), func(string) int { return node.Line })
	p.problems = append(p.problems, problems...)
	return template
}

func (p *parser) count(node *yaml.Node, what string, most int) int {
	count, _ := strconv.Atoi(asJSON(node))
	if count < 1 || count > most {
		p.fail(node, "%s must be a whole number from 1 to %d", what, most)
	}
	return count
}

func (p *parser) globs(node *yaml.Node, what string) []string {
	globs := []string{} // a row's empty list takes the place of its step's
	for _, item := range p.items(node, what) {
		glob := p.text(item, "a tool's name")
		if _, err := path.Match(glob, ""); err != nil {
			p.fail(item, "%q is not a valid pattern", glob)
		}
		globs = append(globs, glob)
	}
	return globs
}

// checkEval refuses keys that each make sense, but not together.
func (p *parser) checkEval(step *Step) {
	fail := func(line int, message string) { p.problems = append(p.problems, Problem{line, message}) }
	if step.Server == LocalServer {
		fail(step.Line, "a model cannot be given Patchbay's own tools: name a server")
	}
	for _, test := range step.tests() {
		if test.Name.Text() == "" {
			fail(test.Line, "this case needs an ask, since its step has none")
		}
	}
	if !slices.ContainsFunc(step.tests(), func(test *Step) bool { return !test.isFirstChoice() }) {
		for _, part := range append([]*Step{step}, step.Cases...) {
			if len(part.Allow) > 0 || part.Turns > 0 || len(part.Answers) > 0 {
				fail(part.Line, "firstChoice runs no tool, so allow, turns and answers would do nothing")
			}
		}
	}
}

var modelCallField = wire.Pattern(`(?:^|[^\w\])"])\.calls\s*(?:\[[^\]]*\]\s*(?:\|\s*(?:select\(\s*)?)?|\|\s*(?:any|all|map)\(\s*(?:select\(\s*)?)\.([A-Za-z_]\w*)`)

// checkCallFields refuses a field that none of a model's calls has, where an expression plainly reads one.
func (p *parser) checkCallFields(node *yaml.Node, source string) {
	for _, match := range modelCallField().FindAllStringSubmatch(source, -1) {
		if !slices.Contains(modelCallFields, match[1]) {
			p.fail(node, "a model's call has no .%s, only .%s", match[1], strings.Join(modelCallFields, ", ."))
			return
		}
	}
}

// with lays a row's keys over a step's.
func (e Eval) with(row Eval) Eval {
	if row.Tools != nil {
		e.Tools = row.Tools
	}
	if row.Allow != nil {
		e.Allow = row.Allow
	}
	e.System, e.FirstChoice, e.WrittenBy = cmp.Or(row.System, e.System), cmp.Or(row.FirstChoice, e.FirstChoice), cmp.Or(row.WrittenBy, e.WrittenBy)
	e.Turns, e.Trials, e.Pass = cmp.Or(row.Turns, e.Turns), cmp.Or(row.Trials, e.Trials), cmp.Or(row.Pass, e.Pass)
	return e
}

func (e Eval) isFirstChoice() bool { return e.FirstChoice != nil && *e.FirstChoice }

// tests returns the step, or else each of its rows laid over it.
func (s *Step) tests() []*Step {
	if s.Cases == nil {
		return []*Step{s}
	}
	return xslices.Map(s.Cases, s.with)
}

// EvalCases returns each step or row that asks a model, in order.
func (f *Flow) EvalCases() (cases []eval.Case) {
	for _, step := range xslices.Filter(f.Steps, (*Step).IsEval) {
		for _, test := range step.tests() {
			c := eval.Case{ID: test.testID(), Ask: test.Name.Text(), IsNamed: step.isNamed && test.isNamed}
			if test.System != nil {
				c.System = test.System.Text()
			}
			cases = append(cases, c)
		}
	}
	return cases
}

// testID is its name in a report.
func (s *Step) testID() string { return s.within + s.ID }

// ExpectedTools returns those that a step's evals expect a model to take first.
func (s *Step) ExpectedTools() (tools []string) {
	for _, test := range s.tests() {
		if tool := test.expectedTool(); s.IsEval() && tool != nil {
			tools = append(tools, *tool)
		}
	}
	return tools
}

var (
	firstTool = wire.Pattern(`^(?:\.calls\[0\]\.tool\s*==\s*("[^"\\]+")|("[^"\\]+")\s*==\s*\.calls\[0\]\.tool)$`)
	noTool    = wire.Pattern(`^(\.calls==\[\]|\(?\.calls\|length\)?==0|\.calls\[0\](\.tool)?==null)$`)
	and       = wire.Pattern(`\s+and\s+`)
)

// expectedTool returns the tool that must be called first, "" for none, or nil if no expectation says.
func (s *Step) expectedTool() *string {
	for _, expectation := range s.Expect {
		if strings.Contains(expectation.Source, " or ") {
			continue
		}
		for _, claim := range and().Split(expectation.Source, -1) {
			if match := firstTool().FindStringSubmatch(claim); match != nil {
				return new(strings.Trim(match[1]+match[2], `"`))
			}
			if noTool().MatchString(strings.ReplaceAll(claim, " ", "")) {
				return new("")
			}
		}
	}
	return nil
}
