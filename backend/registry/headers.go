package registry

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/http/httpguts"
)

const headerKeyword = "x-mcp-header"

// Header is an argument that travels in an Mcp-Param-* header too.
type Header struct {
	Name string
	Path []string // the chain of properties that leads to it
}

// RejectBadHeaders marks the tools that a client must not call over HTTP in
// 2026-07-28. They stay listed, with the reason.
func (l *List) RejectBadHeaders() {
	for _, definition := range l.Definitions {
		if definition.Rejected = definition.BadHeader != ""; definition.Rejected {
			definition.flag("Rejected: " + definition.BadHeader + ". Hosts must leave this tool out; only the composer can call it.")
		}
	}
}

func (d *Definition) readHeaders(input gjson.Result) {
	if strings.Contains(input.Raw, headerKeyword) {
		d.findHeaders(input, nil, true)
	}
	if d.BadHeader != "" {
		d.Headers = nil
	}
}

// findHeaders walks a schema. reachable holds while only `properties` led here.
func (d *Definition) findHeaders(schema gjson.Result, path []string, reachable bool) {
	if schema.Type != gjson.JSON || !strings.Contains(schema.Raw, headerKeyword) {
		return
	}
	for keyword, value := range schema.ForEach {
		switch keyword.Str {
		case headerKeyword:
			d.addHeader(value, schema.Get("type"), path, reachable && len(path) > 0)
		case "properties", "$defs", "definitions", "patternProperties", "dependentSchemas":
			for name, member := range value.ForEach {
				d.findHeaders(member, append(slices.Clip(path), name.Str), reachable && keyword.Str == "properties")
			}
		case "default", "const", "enum", "examples": // data, not schemas
		default:
			d.findHeaders(value, path, false)
		}
	}
}

func (d *Definition) addHeader(name, kind gjson.Result, path []string, reachable bool) {
	kinds := slices.DeleteFunc(kind.Array(), func(kind gjson.Result) bool { return kind.Str == "null" })
	var problem string
	switch {
	case !httpguts.ValidHeaderFieldName(name.Str):
		problem = "is not a valid header name"
	case !reachable:
		problem = "is not on a property that `properties` alone leads to"
	case len(kinds) != 1 || !slices.Contains([]string{"string", "integer", "boolean"}, kinds[0].Str):
		problem = "is on a property that is not a string, an integer or a boolean"
	case slices.ContainsFunc(d.Headers, func(other Header) bool { return strings.EqualFold(other.Name, name.Str) }):
		problem = "is used twice"
	default:
		d.Headers = append(d.Headers, Header{Name: name.Str, Path: path})
		return
	}
	d.BadHeader = fmt.Sprintf("its %s %s %s", headerKeyword, name.Raw, problem)
}
