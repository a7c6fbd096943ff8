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

// These comments look like a part of the value: #general in or after text, and #13 after anything unquoted.
var (
	hashWord   = regexp.MustCompile(`^[ \t]+#[^\s#]\S*`)
	hashNumber = regexp.MustCompile(`^[ \t]+#\d\S*`)
)

// checkAnchors refuses unquoted text that starts with an & which no alias refers to.
func (p *parser) checkAnchors(root *yaml.Node) {
	for _, node := range strayAnchors(root) {
		p.fail(node, "YAML reads &%s as an anchor, which nothing uses, and would leave it out: put the whole value in quotes, or remove the anchor", node.Anchor)
	}
}

func strayAnchors(root *yaml.Node) (stray []*yaml.Node) {
	used := map[*yaml.Node]bool{}
	for node := range textfile.Nodes(root) {
		used[node.Alias] = true
	}
	if vars := memberOf(root, "vars"); vars != nil && vars.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(vars.Content, 2) {
			if pair[1].Anchor == pair[0].Value { // `city: &city Oslo` is plainly meant as an anchor
				used[pair[1]] = true
			}
		}
	}
	for node := range textfile.Nodes(root) {
		if node.Anchor != "" && !used[node] && isUnquoted(node) {
			stray = append(stray, node)
		}
	}
	return stray
}

// withoutStrayAnchors removes the anchors that an edit has left for checkAnchors to refuse.
func withoutStrayAnchors(text string) string {
	root, err := textfile.ParseYAML(text)
	if err != nil || root == nil {
		return text
	}
	written := newSource(text)
	for _, node := range slices.Backward(strayAnchors(root)) {
		start := written.Start(node)
		before, after, _ := strings.Cut(text[start:], "&"+node.Anchor)
		text = text[:start] + before + strings.TrimLeft(after, " \t")
	}
	return text
}

// checkServer looks at those parts of a server's definition that are free text.
func (p *parser) checkServer(server *yaml.Node) {
	for _, key := range []string{"args", "env", "headers"} {
		if value := memberOf(server, key); value != nil && !isEmpty(value) {
			p.checkWhole(value)
		}
	}
}

// checkWhole refuses a value to be sent whose text a # or a comma may have cut short.
func (p *parser) checkWhole(node *yaml.Node) {
	if isUnquoted(node) {
		suspect := hashNumber
		if isEmpty(node) || strings.HasPrefix(asJSON(node), `"`) {
			suspect = hashWord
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
