package flow

import (
	"errors"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"patchbay/backend/textfile"
	"patchbay/backend/wire"
)

func toNode(value gjson.Result) *yaml.Node {
	switch value.Type {
	case gjson.String:
		node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value.Str}
		// A block of text is fragile about leading space and trailing blank lines, and 1e999 is a number to us.
		if strings.Contains(value.Str, "\n") && !plainBlock.MatchString(value.Str) || strings.ContainsAny(value.Str, "\u0085\u2028\u2029") ||
			value.Str == "<<" || gjson.Valid(value.Str) && gjson.Parse(value.Str).Type == gjson.Number {
			node.Style = yaml.DoubleQuotedStyle
		}
		return node
	case gjson.JSON:
		node := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
		for key, member := range value.ForEach {
			if value.IsObject() {
				node.Content = append(node.Content, toNode(key))
			}
			if node.Content = append(node.Content, toNode(member)); value.IsObject() || member.Type != gjson.Number {
				node.Style = 0 // only a list of numbers stays on one line
			}
		}
		if value.IsObject() {
			node.Kind = yaml.MappingNode
		}
		return node
	default:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: value.Raw}
	}
}

var plainBlock = regexp.MustCompile(`(?s)^[^\s#].*\S\n?$`)

// holding returns a mapping of one member or, with no key, a list of one item.
func holding(key, value *yaml.Node) *yaml.Node {
	if key == nil {
		return &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{value}}
	}
	return &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{key, value}}
}

// block writes a node as whole lines.
func (w *rewriter) block(node *yaml.Node, indent int) string {
	if w.wary {
		quoteLines(node)
	}
	var lines strings.Builder
	for line := range strings.Lines(encode(node)) {
		if line = strings.TrimSuffix(line, "\n"); line != "" {
			line = strings.Repeat(" ", indent) + line
		}
		lines.WriteString(line + w.ending)
	}
	return lines.String()
}

// inline writes a member or an item for a place between brackets.
func inline(key, value *yaml.Node) string {
	holder := holding(key, value)
	holder.Style = yaml.FlowStyle
	quoteLines(holder)
	text := strings.TrimSpace(encode(holder))
	return text[1 : len(text)-1]
}

// quoteLines keeps each text of several lines on one line of the file.
func quoteLines(node *yaml.Node) {
	if strings.Contains(node.Value, "\n") {
		node.Style = yaml.DoubleQuotedStyle
	}
	for _, child := range node.Content {
		quoteLines(child)
	}
}

// YAML writes JSON as a whole file, which reads back as the same values.
func YAML(text string) string {
	node := toNode(gjson.Parse(text))
	written := encode(node)
	if read, err := textfile.YAML(written); err != nil || !wire.SameJSON(read, text) {
		quoteLines(node)
		return encode(node)
	}
	return written
}

func encode(node *yaml.Node) string {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = errors.Join(encoder.Encode(node), encoder.Close()) // Rewrite checks what comes out
	return text.String()
}
