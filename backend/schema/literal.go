package schema

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"patchbay/backend/wire"
)

var wholeNumber = wire.Pattern(`^-?\d+(\.0+)?([eE]\+?\d+)?$`)

// Literal turns the text of key=text into JSON of the type that the field has.
// Text stays a string wherever a string is allowed or the type is unknown, and
// a number keeps its spelling.
func (p Place) Literal(key, text string) ([]byte, error) {
	s, holders := p.shape, p.holders(key)
	members := s.leaves(holders)
	if len(members) == 0 || slices.ContainsFunc(members, func(at int) bool { return s.Nodes[at].takesString(text) }) {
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
	if text == "null" && slices.ContainsFunc(slices.Concat(holders, members), func(at int) bool { return s.Nodes[at].Nullable }) {
		return []byte(text), nil
	}
	// A value of an option's type goes out; that it is not listed is for Validate to say.
	var options []string
	for _, at := range members {
		for _, option := range s.Nodes[at].Options {
			options = append(options, option.Value)
		}
	}
	switch {
	case isNumber(text) && slices.ContainsFunc(options, isNumber):
		return []byte(text), nil
	case slices.ContainsFunc(options, func(option string) bool { return option[0] == '"' }):
		return quote(text), nil
	}
	return nil, fmt.Errorf("%s takes %s, not %q; use %s:=json to send any JSON value", p.Name(key), either(append(wanted, options...)), text, p.Name(key))
}

// Narrow returns the Place without the variants that key=text rules out,
// so that a tag decides the types of the keys beside it. If none would be left, all stay.
func (p Place) Narrow(key, text string) Place {
	s := p.shape
	variants := slices.DeleteFunc(slices.Clone(p.nodes), func(variant int) bool {
		return !slices.ContainsFunc(s.members(variant, key), func(at int) bool {
			return s.Nodes[at].takesString(text) || s.Nodes[at].takesJSON(text) || text == "null"
		})
	})
	if len(variants) > 0 {
		p.nodes = variants
	}
	return p
}

func isNumber(text string) bool {
	return json.Valid([]byte(text)) && strings.ContainsAny(strings.TrimSpace(text)[:1], "-0123456789")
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
		return wholeNumber().MatchString(text)
	case Number:
		return isNumber(text)
	case Array:
		return text[0] == '['
	case Object:
		return text[0] == '{'
	default:
		return slices.ContainsFunc(n.Options, func(option Option) bool { return option.Value == text })
	}
}
