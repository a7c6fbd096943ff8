// Package compat says what hosts do with tools and results that the specification allows:
// what each refuses, drops, cuts or alters. It connects to nothing.
package compat

import (
	"cmp"
	"iter"
	"slices"

	"patchbay/backend/registry"
	"patchbay/backend/schema"
)

// Effect is what a host does about a fault.
type Effect string

// The effects, the worst first.
const (
	Refuses Effect = "refuses" // the whole request, with every other tool in it
	Hides   Effect = "hides"   // every tool of the server
	Drops   Effect = "drops"   // the tool, which the model then never sees
	Cuts    Effect = "cuts"
	Alters  Effect = "alters"
)

// Effects lists the effects, the worst first.
var Effects = []Effect{Refuses, Hides, Drops, Cuts, Alters}

// Breaks reports whether the tool cannot be used at all.
func (e Effect) Breaks() bool { return e == Refuses || e == Hides || e == Drops }

// Source is where a fact was read.
type Source struct {
	URL  string `json:"url"`
	Date string `json:"date"`           // of the report; after "read", the day that an undated page was read
	Note string `json:"note,omitempty"` // where the evidence is thin or narrow
}

// Rule is one thing that some hosts do.
type Rule struct {
	ID          string
	Hosts       []string // ids of config.Hosts
	Effect      Effect
	when        any // a toolCondition, a schemaCondition, toolsOver or sumOver
	Reason, Fix string
	Source      Source
	// covers is the rule of package check that reports the same fault for no host in particular.
	covers string
}

type (
	toolCondition interface {
		inTool(tool *registry.Definition, server string) []Place
	}
	// A schemaCondition gets the parts of an input schema, the root first.
	schemaCondition interface {
		inSchema(parts []*schema.Part) []Place
	}
)

// inOutput turns a condition to the output schema.
type inOutput struct{ schemaCondition }

// Place is one spot at which a rule fires.
type Place struct {
	Path string `json:"path"` // from the definition: "name", or "inputSchema" and a JSON Pointer
	What string `json:"what"` // goes on from the path to make a sentence
}

// WholeList is the Position of a finding that is about no one tool.
const WholeList = -1

// Finding is all that one rule has to say of one tool, or of the list.
type Finding struct {
	Rule     *Rule
	Tool     string
	Position int     // of the tool in its list
	Places   []Place // at least one; tools with the same schema share them
}

// Covers returns the rule of package check that would only repeat the finding, or "".
func (f Finding) Covers() string {
	// That rule speaks of a name's characters before its length.
	if _, ofLength := f.Rule.when.(nameOver); ofLength && unportableName().MatchString(f.Tool) {
		return ""
	}
	return f.Rule.covers
}

// unknownServer stands in for a server's name in a prefix, where the name is not known.
const unknownServer = "server"

// Check applies the rules of some hosts to the tools that a model sees, in order, and then to the list.
// server is the name that hosts put before a tool's, or "" if that is not known.
func Check(list *registry.List, server string, hosts []string) (findings []Finding) {
	var rules []*Rule
	for i := range Rules {
		if slices.ContainsFunc(Rules[i].Hosts, func(host string) bool { return slices.Contains(hosts, host) }) {
			rules = append(rules, &Rules[i])
		}
	}
	c := checker{rules: rules, server: cmp.Or(server, unknownServer), known: map[[2]string]verdict{}, sums: map[*Rule]int{}}
	tools := 0
	for position, tool := range ForModel(list) {
		tools++
		for _, finding := range c.tool(tool) {
			finding.Tool, finding.Position = tool.Name, position
			findings = append(findings, finding)
		}
	}
	for _, finding := range c.list(tools) {
		finding.Position = WholeList
		findings = append(findings, finding)
	}
	return findings
}

// ForModel yields the tools that a host shows its model, each with its position in the list.
func ForModel(list *registry.List) iter.Seq2[int, *registry.Definition] {
	return func(yield func(int, *registry.Definition) bool) {
		shown := list.ForModel()
		for position, tool := range list.Definitions {
			if len(shown) == 0 || shown[0] != tool {
				continue
			}
			shown = shown[1:]
			if !yield(position, tool) {
				return
			}
		}
	}
}

const (
	input  = "inputSchema"
	output = "outputSchema"
)

// checker parses each distinct schema once, for all of its rules.
type checker struct {
	rules  []*Rule
	server string
	known  map[[2]string]verdict // by member and text
	sums   map[*Rule]int         // of the tools so far
}

// verdict is what the rules say of one schema, and what it adds to their sums.
type verdict struct {
	findings []Finding
	counts   map[*Rule]int
}

func (c *checker) tool(tool *registry.Definition) (findings []Finding) {
	for _, rule := range c.rules {
		if condition, ok := rule.when.(toolCondition); ok {
			findings = add(findings, rule, condition.inTool(tool, c.server))
		}
	}
	arguments := c.schema(input, tool.InputSchema)
	for rule, count := range arguments.counts {
		c.sums[rule] += count
	}
	return slices.Concat(findings, arguments.findings, c.schema(output, tool.OutputSchema).findings)
}

func (c *checker) schema(member, raw string) verdict {
	key := [2]string{member, raw}
	v, known := c.known[key]
	if known {
		return v
	}
	v.counts = map[*Rule]int{}
	parts := schema.Parts([]byte(raw))
	for _, rule := range c.rules {
		if _, ofOutput := rule.when.(inOutput); len(parts) == 0 || ofOutput != (member == output) {
			continue
		}
		switch condition := rule.when.(type) {
		case sumOver:
			for _, part := range parts {
				v.counts[rule] += condition.count(part)
			}
		case schemaCondition:
			places := condition.inSchema(parts)
			for i := range places {
				places[i].Path = member + places[i].Path
			}
			v.findings = add(v.findings, rule, places)
		}
	}
	c.known[key] = v
	return v
}

// list applies the rules about all tools together, once each has been through tool.
func (c *checker) list(tools int) (findings []Finding) {
	for _, rule := range c.rules {
		switch condition := rule.when.(type) {
		case toolsOver:
			findings = add(findings, rule, listOver(tools, int(condition), "entries for the model"))
		case sumOver:
			findings = add(findings, rule, listOver(c.sums[rule], condition.limit, condition.noun+" in all"))
		}
	}
	return findings
}

func add(findings []Finding, rule *Rule, places []Place) []Finding {
	if len(places) == 0 {
		return findings
	}
	return append(findings, Finding{Rule: rule, Places: places})
}
