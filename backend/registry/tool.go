package registry

import (
	"fmt"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

func (d *Definition) readTool(input, annotations gjson.Result) {
	d.InputSchema = input.Raw
	d.readHeaders(input)
	switch {
	case !input.Exists():
		d.flag("It has no inputSchema.")
	case !input.IsObject():
		d.flag("Its inputSchema is " + wire.Clip(input.Raw, 40) + ", not an object.")
	}
	if annotations.Type == gjson.Null {
		return
	}
	if !annotations.IsObject() {
		d.flag("Its annotations are not an object.")
	}
	hint := func(key, word string) bool {
		value := annotations.Get(key)
		if value.Type != gjson.Null && !value.IsBool() {
			d.flag(fmt.Sprintf("Its annotation %s is %s, not a boolean.", key, wire.Clip(value.Raw, 40)))
		}
		if value.Type == gjson.True {
			d.Hints = append(d.Hints, word)
		}
		return value.Type == gjson.True
	}
	// The specification gives these two a meaning only for a tool that writes.
	if d.ReadOnly = hint("readOnlyHint", "read-only"); !d.ReadOnly {
		d.Destructive = hint("destructiveHint", "destructive")
		hint("idempotentHint", "idempotent")
	}
	hint("openWorldHint", "open-world")
}
