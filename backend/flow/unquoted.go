package flow

// YAML gives a meaning to some characters of unquoted text, and leaves them out
// of the value. Where that may not be what was meant, the file is refused.

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"patchbay/backend/textfile"
)

// These comments look like the value itself: #general where there is none, and the number in "order #12".
var (
	commentForValue = regexp.MustCompile(`^[ \t]+#[^\s#]\S*`)
	commentInText   = regexp.MustCompile(`^[ \t]+#\d\S*`)
)

func isUnquotedText(node *yaml.Node) bool {
	return isEmpty(node) || isUnquoted(node) && node.Tag == "!!str"
}

// checkAnchors refuses a step's text that starts with an & which no alias refers to.
func (p *parser) checkAnchors(root *yaml.Node) {
	steps := memberOf(root, "steps")
	if steps == nil {
		return
	}
	used := map[*yaml.Node]bool{}
	for node := range textfile.Nodes(root) {
		used[node.Alias] = true
	}
	for node := range textfile.Nodes(steps) {
		if node.Anchor != "" && !used[node] && isUnquotedText(node) {
			p.fail(node, "YAML reads &%s as an anchor, which nothing uses, and would leave it out: put the whole value in quotes, or remove the anchor", node.Anchor)
		}
	}
}

// checkWhole refuses a value to be sent whose text a # or a comma may have cut short.
func (p *parser) checkWhole(node *yaml.Node) {
	if isUnquotedText(node) {
		suspect := commentInText
		if isEmpty(node) {
			suspect = commentForValue
		}
		if cut := suspect.FindString(p.source.text[p.source.end(node):]); cut != "" {
			p.fail(node, "YAML reads %s as a comment, and would leave it out: put the whole value in quotes, or a space after the #", strings.TrimSpace(cut))
		}
	}
	switch node.Kind {
	case yaml.SequenceNode:
		for _, item := range node.Content {
			p.checkWhole(item)
		}
	case yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			if end := p.source.end(pair[0]); !isBlock(node) && p.source.pastMark(":", end) == end {
				p.fail(pair[0], "YAML reads %q as a key with no value: inside { }, text with a comma needs quotes, and a colon needs a space after it", pair[0].Value)
			}
			p.checkWhole(pair[1])
		}
	}
}

// cutHint says why an expression may be only the start of what was written.
func (p *parser) cutHint(node *yaml.Node) string {
	node = resolved(node)
	if isUnquoted(node) && strings.HasPrefix(strings.TrimLeft(p.source.text[p.source.end(node):], " \t"), "#") {
		return "; YAML ends it at the #, unless all of it is in quotes"
	}
	return ""
}
