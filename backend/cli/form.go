package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/schema"
)

// fillForm asks for each field in turn, and returns the object of the answers.
func (p *prompter) fillForm(ctx context.Context, shape *schema.Shape) (string, error) {
	var content object
	for _, field := range shape.Nodes[0].Fields {
		literal, err := p.fillField(ctx, shape, field)
		if err != nil {
			return "", err
		}
		if literal != "" {
			content.set(field.Name, literal)
		}
	}
	return content.json(), nil
}

// fillField returns "" for an optional field left empty.
func (p *prompter) fillField(ctx context.Context, shape *schema.Shape, field schema.Field) (string, error) {
	node := &shape.Nodes[field.Node]
	if node.Description != "" {
		p.notices.printf(dim, "%s", node.Description)
	}
	read := p.line
	if node.Secret {
		read = p.hidden
	}
	for {
		text, err := read(ctx, fieldPrompt(shape, field))
		switch {
		case err != nil:
			return "", err
		case text == "" && (node.Default != "" || !field.Required):
			return node.Default, nil
		case text == "" && node.Kind != schema.String:
			p.notices.printf(yellow, "This field is required.")
			continue
		}
		if node.Kind == schema.Boolean {
			text = cmp.Or(yesOrNo[strings.ToLower(text)], text)
		}
		literal, err := shape.Root().Literal(field.Name, text)
		if err == nil {
			return string(literal), nil
		}
		p.notices.printf(yellow, "%q does not fit; give %s.", text, expected(shape, node))
	}
}

// filledIn warns of a required text that is empty. Most schemas allow one, but a stray Enter is the likelier cause.
func (n *notices) filledIn(shape *schema.Shape, content string) bool {
	answers := gjson.Parse(content).Map()
	for _, field := range shape.Nodes[0].Fields {
		if field.Required && answers[field.Name].Raw == `""` {
			n.warn(field.Name + " is required, and was left empty")
			return false
		}
	}
	return true
}

var yesOrNo = map[string]string{"y": "true", "yes": "true", "n": "false", "no": "false"}

func fieldPrompt(shape *schema.Shape, field schema.Field) string {
	node := &shape.Nodes[field.Node]
	prompt := cmp.Or(node.Title, field.Name) + " (" + expected(shape, node)
	if !field.Required && node.Default == "" {
		prompt += ", optional"
	}
	prompt += ")"
	if node.Default != "" && !node.Secret {
		prompt += " [" + literalText(node.Default) + "]"
	}
	return prompt + ": "
}

// expected says in a few words what can be typed for node.
func expected(shape *schema.Shape, node *schema.Node) string {
	switch node.Kind {
	case schema.Enum:
		return choices(node)
	case schema.Boolean:
		return "yes | no"
	case schema.Array:
		if node.Rest != nil && shape.Nodes[*node.Rest].Kind == schema.Enum {
			return "a JSON array of " + choices(&shape.Nodes[*node.Rest])
		}
		return "a JSON array"
	case schema.Object:
		return "a JSON object"
	default:
		return cmp.Or(node.Format, string(node.Kind))
	}
}

func choices(node *schema.Node) string {
	listed := make([]string, len(node.Options))
	for i, option := range node.Options {
		if listed[i] = literalText(option.Value); option.Title != "" {
			listed[i] += ": " + option.Title
		}
	}
	return strings.Join(listed, " | ")
}

// literalText is a JSON literal as one would type it: a string without its quotes.
func literalText(literal string) string {
	if parsed := gjson.Parse(literal); parsed.Type == gjson.String {
		return parsed.Str
	}
	return literal
}
