package registry

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	uritemplate "github.com/std-uritemplate/std-uritemplate/go/v2"
	"github.com/tidwall/gjson"
	matching "github.com/yosida95/uritemplate/v3"

	"patchbay/backend/wire"
)

func (d *Definition) readResource(entry gjson.Result) {
	if mimeType := entry.Get("mimeType").Str; mimeType != "" {
		d.Hints = append(d.Hints, wire.Clip(mimeType, 80))
	}
	if d.Kind == Resource {
		d.Name, d.InputSchema = entry.Get("uri").Str, objectSchema(nil, nil)
		return
	}
	d.Name = entry.Get("uriTemplate").Str
	var err error
	if d.InputSchema, err = TemplateSchema(d.Name); err != nil {
		d.flag("It cannot be filled in: " + err.Error() + ".")
	}
}

var expression = regexp.MustCompile(`\{([+#./;?&]?)([^{}]*)\}`)

// TemplateSchema describes a URI template's variables as a JSON Schema. Those
// that bring their own punctuation are optional, and an exploded one is a list.
func TemplateSchema(template string) (string, error) {
	var names, properties, required []string
	for _, match := range expression.FindAllStringSubmatch(template, -1) {
		for variable := range strings.SplitSeq(match[2], ",") {
			name, _, _ := strings.Cut(strings.TrimSuffix(variable, "*"), ":")
			if slices.Contains(names, name) {
				continue
			}
			schema := `{"type":"string"}`
			if strings.HasSuffix(variable, "*") {
				schema = `{"type":"array","items":{"type":"string"}}`
			}
			names, properties = append(names, name), append(properties, name, schema)
			if match[1] == "" || match[1] == "+" {
				required = append(required, wire.Quote(name))
			}
		}
	}
	_, err := Expand(template, "{}")
	return objectSchema(properties, required), err
}

// Match returns the arguments with which a template gives a URI, if there are any.
func Match(template, uri string) (arguments string, matches bool) {
	parsed, err := matching.New(template)
	if err != nil {
		return "", false
	}
	values := parsed.Match(uri)
	var members []string
	for name, value := range values {
		members = append(members, name, wire.Quote(value.String()))
	}
	return wire.Object(members...), values != nil
}

// Expand fills a URI template with the members of a JSON object.
func Expand(template, arguments string) (string, error) {
	// A number goes in as it is written.
	text := func(value gjson.Result) string {
		if value.Type == gjson.String {
			return value.Str
		}
		return value.Raw
	}
	values := uritemplate.Substitutions{}
	for name, value := range gjson.Parse(arguments).Map() {
		list, members := []any{}, map[string]any{}
		for key, item := range value.ForEach {
			list, members[key.Str] = append(list, text(item)), text(item)
		}
		switch {
		case value.IsObject():
			values[name] = members
		case value.IsArray():
			values[name] = list
		case value.Type != gjson.Null:
			values[name] = text(value)
		}
	}
	uri, err := uritemplate.Expand(template, values)
	if err != nil {
		return "", fmt.Errorf("%q is not an RFC 6570 template: %w", template, err)
	}
	return uri, nil
}
