package registry

import (
	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

// readPrompt describes a prompt's arguments as a JSON Schema, so that they get
// the same form as a tool's.
func (d *Definition) readPrompt(entry gjson.Result) {
	var properties, required []string
	for _, argument := range entry.Get("arguments").Array() {
		name := argument.Get("name")
		if name.Type != gjson.String {
			d.flag("One of its arguments has no name.")
			continue
		}
		properties = append(properties, name.Str,
			wire.Object("type", `"string"`, "title", argument.Get("title").Raw, "description", argument.Get("description").Raw))
		if argument.Get("required").Type == gjson.True {
			required = append(required, name.Raw)
		}
	}
	d.InputSchema = objectSchema(properties, required)
}

func objectSchema(properties, required []string) string {
	return wire.Object("type", `"object"`, "properties", wire.Object(properties...), "required", wire.Array(required), "additionalProperties", "false")
}
