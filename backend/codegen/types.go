package codegen

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/registry"
	"patchbay/backend/schema"
	"patchbay/backend/xslices"
)

// longestInline keeps a small object on one line.
const longestInline = 72

// declarations is the types that have names of their own.
type declarations struct {
	names map[string]int
	texts []string // each from its name on
}

// printer writes the types of one Shape.
type printer struct {
	*declarations
	shape      *schema.Shape
	stem       string
	roles      map[int]string // the key that each node is first met under
	mentions   map[int]int
	named      map[int]string
	undeclared []int
}

// typeOf returns a Shape's type. An object or array that is mentioned twice is
// declared once, which ends recursion and keeps the output as small as the schema.
func (d *declarations) typeOf(shape *schema.Shape, stem, role, indent string) string {
	p := &printer{declarations: d, shape: shape, stem: stem, roles: map[int]string{}, mentions: map[int]int{}, named: map[int]string{}}
	p.count(0, role)
	text := p.print(0, indent)
	for i := 0; i < len(p.undeclared); i++ {
		index := p.undeclared[i]
		body := p.body(p.shape.Nodes[index], "")
		d.texts = append(d.texts, p.named[index]+" = "+body+";\n")
	}
	return text
}

func (p *printer) count(index int, role string) {
	leaves, _ := p.shape.Flatten(index)
	for _, leaf := range leaves {
		if p.mentions[leaf]++; p.mentions[leaf] > 1 {
			continue
		}
		node := p.shape.Nodes[leaf]
		p.roles[leaf] = role
		for _, field := range node.Fields {
			p.count(field.Node, field.Name)
		}
		for _, item := range node.Prefix {
			p.count(item, role+" item")
		}
		if node.Rest != nil {
			p.count(*node.Rest, role+" item")
		}
	}
}

func (p *printer) print(index int, indent string) string {
	leaves, nullable := p.shape.Flatten(index) // an alias cannot hold itself in a union
	var parts []string
	for _, leaf := range leaves {
		node := p.shape.Nodes[leaf]
		if p.mentions[leaf] > 1 && (len(node.Fields) > 0 || len(node.Prefix) > 0 || node.Rest != nil || len(node.Options) > 8) {
			parts = append(parts, p.nameOf(leaf))
		} else {
			parts = append(parts, p.body(node, indent))
		}
	}
	if nullable {
		parts = append(parts, "null")
	}
	if slices.Contains(parts, "unknown") || parts == nil {
		return "unknown"
	}
	return strings.Join(xslices.Unique(parts), " | ")
}

func (p *printer) nameOf(index int) string {
	if p.named[index] == "" {
		wanted := p.stem + capitalised(registry.Identifier(cmp.Or(p.shape.Nodes[index].Name, p.roles[index])))
		name := wanted
		for p.names[name] > 0 {
			p.names[wanted]++
			name = wanted + strconv.Itoa(p.names[wanted])
		}
		p.names[name], p.named[index], p.undeclared = 1, name, append(p.undeclared, index)
	}
	return p.named[index]
}

func (p *printer) body(node schema.Node, indent string) string {
	switch node.Kind {
	case schema.Null, schema.Boolean, schema.Number, schema.String:
		return string(node.Kind)
	case schema.Integer:
		return "number"
	case schema.Enum:
		return literals(node.Options)
	case schema.Array:
		return p.array(node, indent)
	case schema.Object:
		return p.object(node, indent)
	default:
		return "unknown"
	}
}

func literals(options []schema.Option) string {
	var parts []string
	for _, option := range options {
		switch value := gjson.Parse(option.Value); value.Type {
		case gjson.JSON:
			return "unknown"
		case gjson.String:
			parts = append(parts, quote(value.Str))
		default:
			parts = append(parts, value.Raw)
		}
	}
	return cmp.Or(strings.Join(parts, " | "), "never")
}

func (p *printer) array(node schema.Node, indent string) string {
	items := xslices.Map(node.Prefix, func(item int) string { return p.print(item, indent) })
	if node.Rest == nil {
		return "[" + strings.Join(items, ", ") + "]"
	}
	rest := p.print(*node.Rest, indent)
	if strings.Contains(rest, " | ") {
		rest = "(" + rest + ")"
	}
	if len(items) == 0 {
		return rest + "[]"
	}
	return "[" + strings.Join(items, ", ") + ", ..." + rest + "[]]"
}

func (p *printer) object(node schema.Node, indent string) string {
	inner := indent + "  "
	var members, comments []string
	for _, field := range node.Fields {
		mark := map[bool]string{true: ": ", false: "?: "}[field.Required]
		members = append(members, key(field.Name)+mark+p.print(field.Node, inner))
		comments = append(comments, comment(documentation(p.shape.Nodes[field.Node]), inner))
	}
	switch {
	case node.Rest != nil && members != nil: // an index signature has to admit every field
		members = append(members, "[key: string]: unknown")
	case node.Rest != nil:
		members = append(members, "[key: string]: "+p.print(*node.Rest, inner))
	case members == nil:
		members = append(members, "[key: string]: never")
	}
	if line := strings.Join(members, "; "); len(line) <= longestInline && !strings.Contains(line+strings.Join(comments, ""), "\n") {
		return "{ " + line + " }"
	}
	var block strings.Builder
	for i, member := range members {
		if i < len(comments) {
			block.WriteString(comments[i])
		}
		block.WriteString(inner + member + ";\n")
	}
	return "{\n" + block.String() + indent + "}"
}

func documentation(node schema.Node) string {
	text := node.Description
	if node.Default != "" && node.Default != "null" {
		text += "\n@default " + node.Default
	}
	if node.Deprecated {
		text += "\n@deprecated"
	}
	return text
}
