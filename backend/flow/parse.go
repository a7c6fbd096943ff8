package flow

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"patchbay/backend/jq"
	"patchbay/backend/textfile"
	"patchbay/backend/xslices"
)

// itemVariable holds the current value in a step with `each`.
const itemVariable = "item"

var variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// Parse reads and checks a file. given names the variables that the run
// supplies besides the file's own. Its error is Problems.
func Parse(text string, given []string) (*Flow, error) { return new(parser).parse(text, given) }

func (p *parser) parse(text string, given []string) (*Flow, error) {
	root, problems := readYAML(text)
	if problems != nil {
		return nil, problems
	}
	p.source, p.compiled = newSource(text), map[string]*jq.Expression{}
	p.earlier = callFields
	p.checkAnchors(root)
	flow := p.flow(root)
	if p.problems == nil {
		p.checkVariables(flow, given)
	}
	if p.problems != nil {
		slices.SortStableFunc(p.problems, func(a, b Problem) int { return a.Line - b.Line })
		return nil, p.problems
	}
	return flow, nil
}

// parser gathers every problem, so that one run shows them all.
type parser struct {
	source   source
	problems Problems
	compiled map[string]*jq.Expression // by source, since rows repeat theirs
	unknown  []unknownUse

	inEval  bool     // the step that is being read asks a model
	earlier []string // the fields of what may come before it
}

func (p *parser) fail(node *yaml.Node, format string, args ...any) {
	p.problems = append(p.problems, Problem{node.Line, fmt.Sprintf(format, args...)})
}

// members visits a mapping, whose keys must be among known, if any are given.
func (p *parser) members(node *yaml.Node, what string, known []string, visit func(key string, value *yaml.Node)) {
	if node = resolved(node); node.Kind != yaml.MappingNode {
		if node.Tag != "!!null" || known != nil {
			p.fail(node, "%s must be a mapping", what)
		}
		return
	}
	members, _ := textfile.Members(node) // Parse has seen its errors
	for pair := range slices.Chunk(members, 2) {
		if known != nil && !slices.Contains(known, pair[0].Value) {
			p.fail(pair[0], "unknown key %q in %s; the keys are: %s", pair[0].Value, what, strings.Join(known, ", "))
		} else {
			visit(pair[0].Value, resolved(pair[1]))
		}
	}
}

func resolved(node *yaml.Node) *yaml.Node {
	for node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	return node
}

func (p *parser) items(node *yaml.Node, what string) []*yaml.Node {
	if node.Kind != yaml.SequenceNode && node.Tag != "!!null" {
		p.fail(node, "%s must be a list", what)
		return nil
	}
	return node.Content
}

func (p *parser) text(node *yaml.Node, what string) string {
	if node = resolved(node); node.Kind != yaml.ScalarNode || node.Value == "" || node.Tag == "!!null" {
		p.fail(node, "%s must be text; quote it if it has a colon or starts with a bracket", what)
	}
	return node.Value
}

func asJSON(node *yaml.Node) string {
	text, _ := textfile.NodeJSON(node) // Parse has seen its errors
	return text
}

func (p *parser) expr(node *yaml.Node, what string) *Expr {
	source := strings.TrimSpace(p.text(node, what))
	if inner, wrapped := strings.CutPrefix(source, opening); wrapped {
		source = strings.TrimSpace(strings.TrimSuffix(inner, closing))
	}
	p.checkComments(resolved(node), source)
	if known := p.compiled[source]; known != nil {
		return &Expr{known, node.Line}
	}
	expression, err := jq.Parse(source)
	p.compiled[source] = expression
	if err != nil && source != "" {
		p.fail(node, "%s: %v%s", source, err, p.cutHint(node))
	}
	return &Expr{expression, node.Line}
}

func (p *parser) template(node *yaml.Node) *Template {
	lines := map[string]int{}
	var index func(node *yaml.Node)
	index = func(node *yaml.Node) {
		lines[node.Value] = cmp.Or(lines[node.Value], node.Line)
		if node = resolved(node); node.Kind == yaml.ScalarNode {
			p.checkHoleComments(node)
		}
		for _, child := range node.Content {
			index(child)
		}
	}
	index(node)
	template, problems := newTemplate(asJSON(node), func(value string) int { return cmp.Or(lines[value], node.Line) })
	p.problems = append(p.problems, problems...)
	return template
}

func (p *parser) variable(name string, node *yaml.Node) {
	if !variableName.MatchString(name) || name == "ENV" || name == "__loc__" {
		p.fail(node, "%q cannot name a variable: use letters, digits and _", name)
	}
}

func (p *parser) vars(node *yaml.Node) (vars []Var) {
	p.members(node, "vars", nil, func(name string, value *yaml.Node) {
		p.variable(name, value)
		p.checkWhole(value)
		vars = append(vars, Var{name, asJSON(value), value.Line})
	})
	return vars
}

func (p *parser) ignored(node *yaml.Node) []IgnoredRule {
	return xslices.Map(p.items(node, "ignore"), func(id *yaml.Node) IgnoredRule { return IgnoredRule{p.text(id, "a rule's id"), id.Line} })
}

func (p *parser) flow(root *yaml.Node) *Flow {
	flow := &Flow{Layout: map[string][2]float64{}}
	versioned := false
	p.members(root, "a flow", []string{"version", "servers", "vars", "ignore", "steps", "layout"}, func(key string, value *yaml.Node) {
		switch key {
		case "version":
			if versioned = true; value.Value != "1" {
				p.fail(value, "this Patchbay reads flows of version 1, not %s", asJSON(value))
			}
		case "servers":
			p.members(value, key, nil, func(_ string, server *yaml.Node) {
				flow.ServersLine = value.Line
				p.checkServer(server)
			})
			if flow.ServersLine != 0 {
				flow.Servers = asJSON(value)
			}
		case "vars":
			flow.Vars = p.vars(value)
		case "ignore":
			flow.Ignore = p.ignored(value)
		case "steps":
			for _, step := range p.items(value, key) {
				flow.Steps = append(flow.Steps, p.step(step))
			}
		case "layout":
			_ = json.Unmarshal([]byte(asJSON(value)), &flow.Layout) // what is amiss is laid out afresh
		}
	})
	if !versioned && p.problems == nil {
		p.fail(root, "a flow starts with `version: 1`")
	}
	p.name(flow)
	return flow
}

// name gives each step an id, and a server where the file names just one.
func (p *parser) name(flow *Flow) {
	ids := map[string]bool{}
	servers := map[string]bool{}
	for name := range gjson.Parse(flow.Servers).Map() {
		servers[name] = true
	}
	for _, step := range flow.Steps {
		if step.ID != "" && ids[step.ID] {
			p.problems = append(p.problems, Problem{step.Line, fmt.Sprintf("another step has the id %q", step.ID)})
		}
		if ids[step.ID] = true; step.Server != "" && step.Server != LocalServer {
			servers[step.Server] = true
		}
	}
	for i, step := range flow.Steps {
		if step.ID == "" {
			step.ID = freeName("step"+strconv.Itoa(i+1), ids)
		}
		if step.Server == "" && len(servers) > 1 {
			p.problems = append(p.problems, Problem{step.Line, "the file names several servers, so this step must say which"})
		}
		for name := range servers {
			step.Server = cmp.Or(step.Server, name)
		}
	}
}

func freeName(wanted string, taken map[string]bool) string {
	name := wanted
	for n := 2; taken[name]; n++ {
		name = wanted + "_" + strconv.Itoa(n)
	}
	taken[name] = true
	return name
}

func (p *parser) checkVariables(flow *Flow, given []string) {
	known := map[string]bool{}
	for _, name := range given {
		known[name] = true
	}
	for _, variable := range flow.Vars {
		known[variable.Name] = true
	}
	for place, step := range flow.Steps {
		check := func(uses []use, withItem bool) {
			for _, use := range uses {
				if !known[use.variable] && (!withItem || use.variable != itemVariable) {
					p.problems = append(p.problems, Problem{use.line, "unknown variable $" + use.variable + ": no earlier step captures it, and it is not in vars"})
					p.unknown = append(p.unknown, unknownUse{place, use.variable})
				}
			}
		}
		before := len(p.problems)
		check(slices.Concat(step.If.uses(), step.Each.uses()), false)
		for _, row := range step.Cases {
			check(row.If.uses(), false)
		}
		if len(p.problems) == before {
			check(step.inputs(), step.Each != nil)
		}
		for _, capture := range step.Captures {
			check(capture.uses(), step.Each != nil)
			known[capture.Name] = true
		}
		for _, expectation := range step.Expect {
			check(expectation.uses(), step.Each != nil)
		}
		for _, row := range step.Cases {
			check(row.checks(), step.Each != nil)
		}
	}
}
