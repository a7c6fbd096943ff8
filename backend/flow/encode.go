package flow

import (
	"errors"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"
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

func (w rewriter) encode(node *yaml.Node, indent int) (lines []string) {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = errors.Join(encoder.Encode(node), encoder.Close()) // Rewrite checks what comes out
	for line := range strings.Lines(text.String()) {
		if line = strings.TrimSuffix(line, "\n"); line != "" {
			line = strings.Repeat(" ", indent) + line
		}
		lines = append(lines, line+w.ending)
	}
	return lines
}
