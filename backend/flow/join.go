package flow

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// removals returns the entries that no change keeps, by the kept one that follows them; by nil at the end.
func removals(entries []*entry, changes []change) map[*entry][]*entry {
	kept := map[*entry]bool{}
	for _, c := range changes {
		kept[c.old] = true
	}
	before := map[*entry][]*entry{}
	var run []*entry
	for _, old := range entries {
		if kept[old] {
			before[old], run = run, nil
		} else {
			run = append(run, old)
		}
	}
	before[nil] = run
	return before
}

// joinBlock writes a block's entries, each on its own lines and with the comments above it.
func (w *rewriter) joinBlock(entries []*entry, changes []change) string {
	column := w.column(entries[0])
	indent := strings.Repeat(" ", column)
	removed := removals(entries, changes)
	var text strings.Builder
	leave := func(next *entry) {
		for _, old := range removed[next] {
			text.WriteString(w.leftInBlock(old))
		}
	}
	for _, c := range changes {
		if c.old == nil {
			text.WriteString(w.block(holding(c.keyNode(), toNode(c.value)), column))
			continue
		}
		leave(c.old)
		text.WriteString(w.linesAbove(c.old) + indent + w.edited(c))
	}
	leave(nil)
	if first := entries[0]; first.head == first.start { // on the line of a dash, which indents whatever comes first
		return strings.TrimPrefix(text.String(), indent)
	}
	return text.String()
}

func (w *rewriter) linesAbove(e *entry) string {
	return w.text[e.head:max(e.head, w.lineStart(e.start))]
}

// leftInBlock returns what stays of a removed entry: every comment, except those on the lines of a whole item such as a step.
func (w *rewriter) leftInBlock(old *entry) string {
	above, below := w.linesAbove(old), w.nextLine(old.end)
	var within []string
	if old.key != nil || !isBlock(old.value) {
		within = w.comments(old.start, below, old.key, old.value)
	}
	if w.wary {
		return w.commentLines(slices.Concat(comment.FindAllString(above, -1), within, w.comments(below, old.tail)), w.column(old))
	}
	if strings.TrimSpace(above) == "" && old.key == nil {
		above = "" // it only set this item apart
	}
	return above + w.commentLines(within, w.column(old)) + w.text[below:old.tail]
}

// commentLines gives each comment a line, indented to a column at least.
func (w *rewriter) commentLines(comments []string, column int) string {
	var lines strings.Builder
	for _, text := range comments {
		depth := strings.Index(text, "#")
		if w.wary || depth < column {
			depth = column
		}
		lines.WriteString(strings.Repeat(" ", depth) + strings.TrimLeft(text, " \t") + w.ending)
	}
	return lines.String()
}

// joinBracketed writes what is between [ and ] or { and }, on as many lines as it had.
func (w *rewriter) joinBracketed(entries []*entry, changes []change) string {
	first, last := entries[0], entries[len(entries)-1]
	removed := removals(entries, changes)
	var text strings.Builder
	atLineStart := func() bool { return strings.HasSuffix(text.String(), "\n") }
	// space returns what goes before an entry that has no comment above it.
	space := func(own string) string {
		switch {
		case strings.Contains(own, "\n") && !atLineStart() || strings.Contains(own, "#"):
			return own
		case text.Len() == 0 && strings.TrimSpace(w.text[first.head:first.start]) == "":
			return w.text[first.head:first.start]
		case atLineStart() && len(own) <= 1:
			return strings.Repeat(" ", w.column(last))
		case own == "":
			return " "
		}
		return own
	}
	leave := func(next *entry) {
		for _, old := range removed[next] {
			text.WriteString(w.leftInBrackets(old, atLineStart()))
		}
	}
	written := first.head // where in the old text the new one has got to
	for i, c := range changes {
		comma := ","
		if i == len(changes)-1 && w.pastMark(",", last.end) == last.end {
			comma = ""
		}
		if c.old == nil {
			ownLine := atLineStart()
			text.WriteString(space("") + inline(c.keyNode(), toNode(c.value)) + comma)
			if ownLine {
				text.WriteString(w.ending)
			}
			written = -1
			continue
		}
		leave(c.old)
		before := w.text[c.old.head:c.old.start]
		if c.old.head != written {
			before = space(before)
		}
		pastComma := w.pastMark(",", c.old.end)
		text.WriteString(before + w.edited(c) + strings.TrimSuffix(w.text[c.old.end:pastComma], ",") + comma + w.text[pastComma:c.old.tail])
		written = c.old.tail
	}
	leave(nil)
	return text.String()
}

// leftInBrackets returns what stays of a removed entry: its comments.
func (w *rewriter) leftInBrackets(old *entry, atLineStart bool) string {
	lines := w.commentLines(w.comments(old.head, old.tail, old.key, old.value), w.column(old))
	endedLine := strings.HasSuffix(w.text[:old.tail], "\n")
	followsComma := strings.HasSuffix(w.text[:old.head], ",")
	switch {
	case atLineStart:
		return lines
	case lines != "" && w.past(lineRest, old.head) > old.head && !strings.Contains(w.text[old.head:w.nextLine(old.head)], "#"):
		return w.ending + lines // they were above it
	case lines != "":
		return " " + strings.TrimLeft(lines, " ")
	case endedLine && followsComma:
		return w.ending
	}
	return ""
}

// keyNode is nil for an item.
func (c change) keyNode() *yaml.Node {
	if c.key.Exists() {
		return toNode(c.key)
	}
	return nil
}
