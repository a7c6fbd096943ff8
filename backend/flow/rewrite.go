package flow

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"patchbay/backend/textfile"
)

// Rewrite returns YAML that means the JSON wanted. Every byte outside the values
// that differ is kept.
func Rewrite(text, wanted string) (string, error) { return rewrite(text, wanted, nil) }

// oddLineBreak ends a line to YAML, but not to the rewriter.
var oddLineBreak = regexp.MustCompile(`\r([^\n]|$)|[\x{85}\x{2028}\x{2029}]`)

// rewrite may be told which step each one was, or -1 for a new one, since two steps can look alike.
func rewrite(text, wanted string, stepOrigins []int) (string, error) {
	ending := "\n"
	if strings.Contains(text, "\r\n") {
		ending = "\r\n"
	}
	root, err := textfile.ParseYAML(text)
	if err != nil || root != nil && same(asJSON(root), wanted) {
		return text, err
	}
	if at := oddLineBreak.FindStringIndex(text); at != nil {
		return "", fmt.Errorf("line %d has a line break other than LF or CRLF: replace it in an editor", 1+strings.Count(text[:at[0]], "\n"))
	}
	finished := text
	if text != "" && !strings.HasSuffix(text, "\n") {
		finished += ending
	}
	for _, wary := range []bool{false, true} {
		w := &rewriter{source: newSource(finished), ending: ending, wary: wary, origins: map[*yaml.Node][]int{}}
		if root != nil && stepOrigins != nil {
			w.origins[memberOf(root, "steps")] = stepOrigins
		}
		rewritten := w.document(root, gjson.Parse(wanted))
		if w.err != nil {
			return "", w.err
		}
		// An anchor can carry a change to lines that were not meant.
		for _, candidate := range []string{strings.TrimSuffix(rewritten, finished[len(text):]), rewritten} {
			if meaning, err := textfile.YAML(candidate); err == nil && unordered(meaning) == unordered(wanted) {
				return candidate, nil
			}
		}
	}
	return "", errors.New("this change cannot be made without touching other parts of the file, perhaps because of an anchor: make it in an editor")
}

func memberOf(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return nil
}

type rewriter struct {
	source
	ending  string
	origins map[*yaml.Node][]int
	// A block of text swallows the deeper comments that come to follow it. A wary
	// rewriter writes no such block, and outdents the comments that a removal leaves.
	wary bool
	err  error
}

func (w *rewriter) document(root *yaml.Node, wanted gjson.Result) string {
	switch {
	case root == nil:
		return w.text + w.block(toNode(wanted), 0)
	case w.fits(root, wanted):
		return w.collection(root, wanted, 0, len(w.text))
	}
	return w.text[:w.Start(root)] + w.block(toNode(wanted), 0) + w.text[w.nextLine(w.end(root)):]
}

// fits reports whether node can be edited, entry by entry, into value.
func (w *rewriter) fits(node *yaml.Node, value gjson.Result) bool {
	if len(node.Content) == 0 || value.Type != gjson.JSON || value.IsObject() != (node.Kind == yaml.MappingNode) {
		return false
	}
	filled := strings.TrimSpace(value.Raw[1:len(value.Raw)-1]) != ""
	return isBlock(node) && filled || w.isBracketed(node)
}

// collection returns the text between two offsets, with a collection in it edited.
func (w *rewriter) collection(node *yaml.Node, wanted gjson.Result, from, to int) string {
	entries := w.entries(node)
	changes := w.match(node, entries, wanted)
	join := w.joinBracketed
	if isBlock(node) {
		join = w.joinBlock
	}
	return w.text[from:entries[0].head] + join(entries, changes) + w.text[entries[len(entries)-1].tail:to]
}

func (w *rewriter) match(node *yaml.Node, entries []*entry, wanted gjson.Result) (changes []change) {
	if wanted.IsObject() {
		changes, err := matchMembers(entries, wanted)
		w.err = cmp.Or(w.err, err)
		return changes
	}
	if w.origins[node] == nil {
		return matchItems(entries, wanted.Array())
	}
	for i, value := range wanted.Array() {
		changes = append(changes, change{value: value})
		if origin := w.origins[node][i]; origin >= 0 {
			changes[i].old = entries[origin]
		}
	}
	return changes
}

// edited returns an entry's text: in a block up to its tail, in brackets up to its end.
func (w *rewriter) edited(c change) string {
	old, to := c.old, c.old.tail
	if old.inBrackets {
		to = old.end
	}
	switch {
	case !c.value.Exists() || same(asJSON(old.value), c.value.Raw):
		return w.text[old.start:to]
	case w.fits(old.value, c.value):
		return w.collection(old.value, c.value, old.start, to)
	case old.inBrackets:
		return w.replacedInBrackets(old, w.replacement(old, c.value))
	}
	return w.replacedInBlock(old, w.replacement(old, c.value))
}

// replacement returns a value in the manner of the one that it replaces.
func (w *rewriter) replacement(old *entry, wanted gjson.Result) *yaml.Node {
	node := toNode(wanted)
	if old.value.Kind == yaml.AliasNode {
		node = extending(old.value, wanted)
	}
	if wanted.Type == gjson.String && node.Style == 0 && !strings.Contains(wanted.Str, "\n") {
		node.Style = old.value.Style & (yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle)
		if node.Style == 0 && hashWord.MatchString(w.text[old.end:]) {
			node.Style = yaml.DoubleQuotedStyle
		}
	}
	node.Anchor = old.value.Anchor
	return node
}

// extending returns an object as a merge of an alias and what differs from it, if it can be one.
func extending(alias *yaml.Node, wanted gjson.Result) *yaml.Node {
	merge := &entry{key: &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!merge"}, value: alias}
	if !wanted.IsObject() || resolved(alias).Kind != yaml.MappingNode {
		return toNode(wanted)
	}
	changes, err := matchMembers([]*entry{merge}, wanted)
	if err != nil {
		return toNode(wanted)
	}
	bare := &yaml.Node{Kind: yaml.AliasNode, Value: alias.Value} // its comments stay where they are
	node := &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Value: "<<"}, bare}}
	for _, c := range changes[1:] {
		node.Content = append(node.Content, toNode(c.key), toNode(c.value))
	}
	return node
}

func (w *rewriter) replacedInBrackets(old *entry, node *yaml.Node) string {
	before := w.text[old.start:w.Start(old.value)]
	if old.key != nil && old.mark == w.end(old.key) {
		before = w.text[old.start:old.mark] + ":"
	}
	if isEmpty(old.value) && strings.HasSuffix(before, ":") {
		before += " "
	}
	indent := strings.Repeat(" ", w.column(old))
	for _, text := range w.comments(w.Start(old.value), old.end, old.value) {
		before += strings.TrimSpace(text) + w.ending + indent
	}
	return before + inline(nil, node)
}

func (w *rewriter) replacedInBlock(old *entry, node *yaml.Node) string {
	// It is written under a stand-in for its key or dash, which stays as it is.
	holder, standIn := holding(nil, node), "-"
	if old.key != nil {
		holder, standIn = holding(&yaml.Node{Kind: yaml.ScalarNode, Value: "k"}, node), "k:"
	}
	first, below, _ := strings.Cut(w.block(holder, w.column(old))[w.column(old)+len(standIn):], w.ending)
	start := w.Start(old.value)
	oneSpan := !isBlock(old.value) && !isTextBlock(old.value) && !isEmpty(old.value)
	if oneSpan && below == "" && w.comments(start, old.end, old.value) == nil {
		return w.text[old.start:start] + strings.TrimLeft(first, " ") + w.text[old.end:old.tail]
	}
	comments := w.comments(old.mark, old.tail, old.value)
	if len(comments) > 0 && strings.HasSuffix(strings.TrimRight(w.text[old.mark:w.nextLine(old.mark)], "\r\n"), comments[0]) {
		first += comments[0]
		comments = comments[1:]
	}
	return w.text[old.start:old.mark] + first + w.ending + w.commentLines(comments, w.column(old)) + below
}
