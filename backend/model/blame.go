package model

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

// ToolRefusal is the Cause of a failure in which the provider would not take a tool's definition.
type ToolRefusal struct {
	Tool string
	// Path is a jq path into the tool's schema: "." if the provider says no more, and empty if the fault is not in the schema.
	Path string
}

func (r *ToolRefusal) Error() string {
	refusal := fmt.Sprintf("the provider refused the tool %q", r.Tool)
	switch r.Path {
	case "":
		return refusal
	case ".":
		return refusal + " for its schema"
	default:
		return refusal + " at " + r.Path + " of its schema"
	}
}

var (
	// Gemini's tools[0] is the list of them all, so it must not match.
	toolByPlace = wire.Pattern(`(?:function_?[dD]eclarations\[(\d+)\]|tools\[(\d+)\]\.function\b|tools\.(\d+)(?:\.custom|\.function)?\b)((?:\.[\w$-]+|\[[^\]]*\])*)`)
	toolByName  = wire.Pattern(`(?i)schema for (?:function|tool) ['"]([^'"]+)['"]`)
	schemaField = wire.Pattern(`^\.(?:parameters_json_schema|parametersJsonSchema|parameters|input_schema)\b`)
	inContext   = wire.Pattern(`In context=\(((?:'[^']*'|[^')])*)\)`)
	contextStep = wire.Pattern(`'([^']*)'|(\d+)`)
	fieldStep   = wire.Pattern(`\.([\w$-]+)|\["?([^\]"]*)"?\]`)
	unknownName = wire.Pattern(`Unknown name "([^"]+)" at 'tools[^']*$`)
)

// blame finds the first tool that a refusal points at.
func blame(failed *fault, tools []Tool) *ToolRefusal {
	said := failed.words + "\n" + failed.report.Get("param").Str
	index, isInSchema := -1, false
	var steps []string
	if place := toolByPlace().FindStringSubmatch(said); place != nil {
		index, _ = strconv.Atoi(place[1] + place[2] + place[3])
		field := schemaField().FindString(place[4])
		isInSchema = field != ""
		for _, step := range fieldStep().FindAllStringSubmatch(place[4][len(field):], -1) {
			steps = append(steps, step[1]+step[2])
		}
		before, _, _ := strings.Cut(said, place[0])
		if unknown := unknownName().FindStringSubmatch(before); unknown != nil {
			steps = append(steps, unknown[1])
		}
	}
	if name := toolByName().FindStringSubmatch(said); name != nil {
		index, isInSchema = slices.IndexFunc(tools, func(tool Tool) bool { return tool.Name == name[1] }), true
	}
	if within := inContext().FindStringSubmatch(said); within != nil {
		for _, step := range contextStep().FindAllStringSubmatch(within[1], -1) {
			steps = append(steps, step[1]+step[2])
		}
	}
	if index < 0 || index >= len(tools) {
		return nil
	}
	return &ToolRefusal{Tool: tools[index].Name, Path: when(isInSchema, schemaPath(gjson.Parse(tools[index].schema()), steps))}
}

// schemaPath follows a provider's steps through the schema as it was written.
func schemaPath(node gjson.Result, steps []string) string {
	var path strings.Builder
	for i := 0; i < len(steps); i++ {
		step := steps[i]
		place, err := strconv.Atoi(step)
		isPlace := err == nil && place >= 0
		keys := node.Get("@keys").Array()
		switch {
		case isPlace && node.IsArray():
			path.WriteString(wire.PathStep(step))
			node = node.Get(step)
			continue
		case isPlace && place < len(keys) && i+1 < len(steps) && steps[i+1] == "value":
			// Gemini counts a map's entries: properties[1].value.
			step = keys[place].Str
			i++
		case step == "any_of" && node.Get("anyOf").Exists():
			step = "anyOf"
		}
		path.WriteString(wire.PathStep(wire.Quote(step)))
		node = node.Get(gjson.Escape(step))
	}
	return "." + strings.TrimPrefix(path.String(), ".")
}
