package schema

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var wholeNumber = regexp.MustCompile(`^-?\d+(\.0+)?([eE]\+?\d+)?$`)

// Literal turns the text of key=text into JSON of the type that the field has.
// Text stays a string wherever a string is allowed or the type is unknown, and
// a number keeps its spelling.
func (s *Shape) Literal(key, text string) ([]byte, error) {
	members := s.members(0, key)
	if members == nil || slices.ContainsFunc(members, func(at int) bool { return s.Nodes[at].takesString(text) }) {
		return quote(text), nil
	}
	var wanted []string
	for _, at := range members {
		node := &s.Nodes[at]
		if node.takesJSON(text) {
			return []byte(text), nil
		}
		if want := withArticle(string(node.Kind)); node.Kind != Enum && !slices.Contains(wanted, want) {
			wanted = append(wanted, want)
		}
	}
	if text == "null" && s.nullableField(key) {
		return []byte(text), nil
	}
	var options []string
	for _, at := range members {
		for _, option := range s.Nodes[at].Options {
			if option.Value[0] == '"' {
				// It is of the right type; that it is not listed is for Validate to say.
				return quote(text), nil
			}
			options = append(options, option.Value)
		}
	}
	return nil, fmt.Errorf("%s takes %s, not %q; use %s:=json to send any JSON value", key, either(append(wanted, options...)), text, key)
}

func (s *Shape) nullableField(key string) bool {
	return slices.ContainsFunc(s.alternatives(0), func(at int) bool {
		return slices.ContainsFunc(s.Nodes[at].Fields, func(field Field) bool { return field.Name == key && s.Nodes[field.Node].Nullable })
	})
}

func (n *Node) takesString(text string) bool {
	return n.Kind == String || n.Kind == Any || slices.ContainsFunc(n.Options, func(option Option) bool {
		var listed string
		return json.Unmarshal([]byte(option.Value), &listed) == nil && listed == text
	})
}

func (n *Node) takesJSON(text string) bool {
	if !json.Valid([]byte(text)) {
		return false
	}
	text = strings.TrimSpace(text)
	switch n.Kind {
	case Boolean:
		return text == "true" || text == "false"
	case Integer:
		return wholeNumber.MatchString(text)
	case Number:
		return strings.ContainsAny(text[:1], "-0123456789")
	case Array:
		return text[0] == '['
	case Object:
		return text[0] == '{'
	default:
		return slices.ContainsFunc(n.Options, func(option Option) bool { return option.Value == text })
	}
}
