package flow

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"patchbay/backend/textfile"
	"patchbay/backend/wire"
)

// Rewrite returns YAML that means the JSON wanted, changing as few of text's
// lines as it can. Every other line, comments and all, is kept byte for byte.
func Rewrite(text, wanted string) (string, error) {
	root, err := textfile.ParseYAML(text)
	if err != nil {
		return "", err
	}
	w := rewriter{lines: slices.Collect(strings.Lines(text)), ending: "\n"}
	if strings.Contains(text, "\r\n") {
		w.ending = "\r\n"
	}
	unfinished := text != "" && !strings.HasSuffix(text, "\n")
	if unfinished {
		w.lines[len(w.lines)-1] += w.ending
	}
	value := gjson.Parse(wanted)
	var lines []string
	switch {
	case root != nil && same(asJSON(root), wanted):
		return text, nil
	case root == nil:
		lines = slices.Concat(w.lines, w.encode(toNode(value), 0))
	case fits(root, value):
		lines = slices.Concat(w.lines[:root.Line-1], w.collection(root, value, root.Line-1, len(w.lines)))
	default:
		lines = slices.Concat(w.lines[:root.Line-1], w.encode(toNode(value), 0))
	}
	// An anchor can carry a change to lines that were not meant.
	candidates := []string{strings.Join(lines, "")}
	if unfinished {
		candidates = slices.Insert(candidates, 0, strings.TrimSuffix(candidates[0], w.ending))
	}
	for _, rewritten := range candidates {
		if meaning, err := textfile.YAML(rewritten); err == nil && same(meaning, wanted) {
			return rewritten, nil
		}
	}
	return "", errors.New("this change cannot be made without touching other parts of the file, perhaps because of an anchor: make it in an editor")
}

// same compares JSON but for white space and the escaping of strings.
func same(a, b string) bool { return a == b || canonical(gjson.Parse(a)) == canonical(gjson.Parse(b)) }

func canonical(value gjson.Result) string {
	if value.Type == gjson.String {
		return wire.Quote(value.Str)
	}
	if value.Type != gjson.JSON {
		return value.Raw
	}
	parts := []string{value.Raw[:1]}
	for key, member := range value.ForEach {
		parts = append(parts, wire.Quote(key.Str), canonical(member))
	}
	return strings.Join(append(parts, "]"), " ")
}

type rewriter struct {
	lines  []string
	ending string
}

// fits reports whether node is a block that can be edited, entry by entry, into value.
func fits(node *yaml.Node, value gjson.Result) bool {
	filled := value.Type == gjson.JSON && strings.TrimSpace(value.Raw[1:len(value.Raw)-1]) != ""
	return node.Style&yaml.FlowStyle == 0 && node.Anchor == "" && filled &&
		(node.Kind == yaml.MappingNode && value.IsObject() || node.Kind == yaml.SequenceNode && value.IsArray())
}

// entry is a member or an item, by its lines: the comments above it from head,
// itself from start, up to end.
type entry struct {
	key              string
	value            *yaml.Node
	head, start, end int
	taken            bool
}

// entries cuts a block, whose lines are from up to to, and returns where its
// closing comments begin.
func (w rewriter) entries(node *yaml.Node, from, to int) (entries []*entry, tail int) {
	indent, step := node.Column-1, map[yaml.Kind]int{yaml.MappingNode: 2, yaml.SequenceNode: 1}[node.Kind]
	// Where the comments and blank lines above a line begin. Deeper ones are the entry's before.
	above := func(line, floor int) int {
		for ; line > floor; line-- {
			text := w.lines[line-1]
			rest := strings.TrimLeft(text, " \t")
			if strings.TrimSpace(text) != "" && (rest[0] != '#' || len(text)-len(rest) > indent) {
				break
			}
		}
		return line
	}
	for group := range slices.Chunk(node.Content, step) {
		next := &entry{value: group[step-1], start: group[0].Line - 1}
		if step == 2 {
			next.key = group[0].Value
		}
		for step == 1 && next.start > from && !strings.HasPrefix(w.lines[next.start][min(indent, len(w.lines[next.start])):], "-") {
			next.start-- // the dash is on a line of its own
		}
		if next.head = from; len(entries) > 0 {
			previous := entries[len(entries)-1]
			next.head = above(next.start, previous.start+1)
			previous.end = next.head
		}
		entries = append(entries, next)
	}
	last := entries[len(entries)-1]
	last.end = above(to, last.start+1)
	return entries, last.end
}

func (w rewriter) collection(node *yaml.Node, value gjson.Result, from, to int) (lines []string) {
	entries, tail := w.entries(node, from, to)
	var keys, wanted []gjson.Result
	for key, member := range value.ForEach {
		keys, wanted = append(keys, key), append(wanted, member)
	}
	for i, old := range match(entries, keys, wanted, value.IsObject()) {
		fresh := &yaml.Node{Kind: node.Kind, Content: []*yaml.Node{toNode(wanted[i])}}
		if value.IsObject() {
			fresh.Content = slices.Insert(fresh.Content, 0, toNode(keys[i]))
		}
		switch {
		case old == nil:
			lines = append(lines, w.encode(fresh, node.Column-1)...)
		case same(asJSON(old.value), wanted[i].Raw):
			lines = append(lines, w.lines[old.head:old.end]...)
		case fits(old.value, wanted[i]):
			lines = slices.Concat(lines, w.lines[old.head:old.start], w.inside(old, wanted[i]))
		default:
			replacement := fresh.Content[len(fresh.Content)-1]
			if replacement.Kind == old.value.Kind && replacement.Kind != yaml.ScalarNode && len(old.value.Content) > 0 {
				replacement.Style = old.value.Style
			}
			// A block has no line of its own, so its key takes the comment.
			if replacement.LineComment = old.value.LineComment; len(replacement.Content) > 0 && replacement.Style != yaml.FlowStyle {
				fresh.Content[0].LineComment, replacement.LineComment = old.value.LineComment, ""
			}
			lines = slices.Concat(lines, w.lines[old.head:old.start], w.encode(fresh, node.Column-1))
		}
	}
	return append(lines, w.lines[tail:to]...)
}

// inside edits the block that is an entry's value.
func (w rewriter) inside(old *entry, wanted gjson.Result) []string {
	if old.value.Line-1 > old.start {
		return slices.Concat(w.lines[old.start:old.start+1], w.collection(old.value, wanted, old.start+1, old.end))
	}
	// It begins on its dash's line. The dash is lifted off, and put back on whatever comes first.
	original, width := w.lines[old.start], old.value.Column-1
	w.lines[old.start] = strings.Repeat(" ", width) + original[width:]
	lines := w.collection(old.value, wanted, old.start, old.end)
	w.lines[old.start] = original
	first := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" && strings.TrimSpace(line)[0] != '#' })
	lines[first] = original[:width] + lines[first][min(width, len(lines[first])):]
	return lines
}

// match pairs each wanted value with the entry that it was, if any: by key, or
// else by being the same, then by its id, then by its place.
func match(entries []*entry, keys, wanted []gjson.Result, keyed bool) []*entry {
	matched := make([]*entry, len(wanted))
	pass := func(ofEntry func(int, *entry) string, ofWanted func(int) string) {
		waiting := map[string][]*entry{}
		for i, old := range entries {
			if mark := ofEntry(i, old); !old.taken && (keyed || mark != "") {
				waiting[mark] = append(waiting[mark], old)
			}
		}
		for i := range wanted {
			if mark := ofWanted(i); matched[i] == nil && len(waiting[mark]) > 0 {
				matched[i], waiting[mark] = waiting[mark][0], waiting[mark][1:]
				matched[i].taken = true
			}
		}
	}
	if keyed {
		pass(func(_ int, old *entry) string { return old.key }, func(i int) string { return keys[i].Str })
		return matched
	}
	pass(func(_ int, old *entry) string { return canonical(gjson.Parse(asJSON(old.value))) }, func(i int) string { return canonical(wanted[i]) })
	pass(func(_ int, old *entry) string { return gjson.Get(asJSON(old.value), "id").Raw }, func(i int) string { return wanted[i].Get("id").Raw })
	pass(func(i int, _ *entry) string { return strconv.Itoa(i) }, strconv.Itoa)
	return matched
}
