//go:build interop

package interop_test

import (
	"slices"
	"strings"

	"patchbay/backend/schema"
	"patchbay/backend/xslices"
)

// outline spells the form that a shape makes. Fields and choices are sorted, since generators differ in their order.
// A node within itself is "...".
func outline(shape *schema.Shape, at int, around ...int) string {
	if slices.Contains(around, at) {
		return "..."
	}
	within := func(child int) string { return outline(shape, child, append(around, at)...) }
	node := shape.Nodes[at]
	text := string(node.Kind)
	switch node.Kind {
	case schema.Enum:
		values := xslices.Map(node.Options, func(option schema.Option) string { return option.Value })
		slices.Sort(values)
		text = strings.Join(values, "|")
	case schema.Union:
		text = strings.Join(xslices.Map(node.Variants, within), "|")
	case schema.Array:
		text = "[" + within(*node.Rest) + "]"
	case schema.Object:
		fields := xslices.Map(node.Fields, func(field schema.Field) string {
			if field.Required {
				return field.Name + ": " + within(field.Node)
			}
			return field.Name + "?: " + within(field.Node)
		})
		slices.Sort(fields)
		if node.Rest != nil {
			fields = append(fields, "*: "+within(*node.Rest))
		}
		text = "{" + strings.Join(fields, ", ") + "}"
	case schema.String:
		if node.Format != "" {
			text = node.Format
		}
	}
	if node.Nullable {
		text += "|null"
	}
	if node.Default != "" && node.Default != "null" {
		text += " = " + node.Default
	}
	return text
}
