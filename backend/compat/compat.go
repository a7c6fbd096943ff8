// Package compat says what hosts do with tools and results that the specification allows:
// what each refuses, drops, cuts or alters. It connects to nothing.
package compat

import (
	"cmp"
	"slices"

	"patchbay/backend/registry"
	"patchbay/backend/schema"
)

// Effect is what a host does about a fault.
type Effect string

// The effects, the worst first.
const (
	Refuses Effect = "refuses" // the whole request, with every other tool in it
	Drops   Effect = "drops"   // the tool, which the model then never sees
	Cuts    Effect = "cuts"
	Alters  Effect = "alters"
)

// Effects lists the effects, the worst first.
var Effects = []Effect{Refuses, Drops, Cuts, Alters}

// Breaks reports whether the tool cannot be used at all.
func (e Effect) Breaks() bool { return e == Refuses || e == Drops }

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
	when        any // a listCondition, a toolCondition or a schemaCondition
	Reason, Fix string
	Source      Source
	// covers is the rule of package check that reports the same fault for no host in particular.
	covers string
}

type (
	listCondition interface {
		inList(tools int) []Place
	}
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

// UnknownServer stands in for a server's name in a prefix, where the name is not known.
const UnknownServer = "server"

// Check applies the rules of some hosts to the tools that a model sees, in the list's order.
// server is the name that hosts put before a tool's, or "" if that is not known.
func Check(list *registry.List, server string, hosts []string) (findings []Finding) {
	var rules []*Rule
	for i := range Rules {
		if slices.ContainsFunc(Rules[i].Hosts, func(host string) bool { return slices.Contains(hosts, host) }) {
			rules = append(rules, &Rules[i])
		}
	}
	shown := list.ForModel()
	for _, rule := range rules {
		if condition, ok := rule.when.(listCondition); ok {
			findings = add(findings, rule, condition.inList(len(shown)))
		}
	}
	for i := range findings {
		findings[i].Position = WholeList
	}
	c := checker{rules: rules, server: cmp.Or(server, UnknownServer), known: map[[2]string][]Finding{}}
	for position, tool := range list.Definitions {
		if len(shown) == 0 || shown[0] != tool {
			continue
		}
		shown = shown[1:]
		for _, finding := range c.tool(tool) {
			finding.Tool, finding.Position = tool.Name, position
			findings = append(findings, finding)
		}
	}
	return findings
}

const (
	input  = "inputSchema"
	output = "outputSchema"
)

// checker parses each distinct schema once, for all of its rules.
type checker struct {
	rules  []*Rule
	server string
	known  map[[2]string][]Finding // by member and text
}

func (c *checker) tool(tool *registry.Definition) (findings []Finding) {
	for _, rule := range c.rules {
		if condition, ok := rule.when.(toolCondition); ok {
			findings = add(findings, rule, condition.inTool(tool, c.server))
		}
	}
	return slices.Concat(findings, c.schema(input, tool.InputSchema), c.schema(output, tool.OutputSchema))
}

func (c *checker) schema(member, raw string) []Finding {
	key := [2]string{member, raw}
	findings, known := c.known[key]
	if known {
		return findings
	}
	parts := schema.Parts([]byte(raw))
	for _, rule := range c.rules {
		condition, ofSchema := rule.when.(schemaCondition)
		_, ofOutput := rule.when.(inOutput)
		if !ofSchema || len(parts) == 0 || ofOutput != (member == output) {
			continue
		}
		places := condition.inSchema(parts)
		for i := range places {
			places[i].Path = member + places[i].Path
		}
		findings = add(findings, rule, places)
	}
	c.known[key] = findings
	return findings
}

func add(findings []Finding, rule *Rule, places []Place) []Finding {
	if len(places) == 0 {
		return findings
	}
	return append(findings, Finding{Rule: rule, Places: places})
}
