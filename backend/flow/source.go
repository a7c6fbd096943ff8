package flow

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"patchbay/backend/textfile"
)

// source says which bytes of a YAML text each node is. The parser tells only where one starts.
type source struct {
	textfile.Positions
	text string
}

func newSource(text string) source { return source{textfile.NewPositions(text), text} }

var (
	filler       = regexp.MustCompile(`^(\s|#.*)*`)
	properties   = regexp.MustCompile(`^(&[\w-]+|!\S*)(\s+(&[\w-]+|!\S*))?`)
	doubleQuoted = regexp.MustCompile(`(?s)^"([^"\\]|\\.)*"`)
	singleQuoted = regexp.MustCompile(`^'([^']|'')*'`)
	closer       = regexp.MustCompile(`^(\s|#.*|,)*[\]}]`)
	lineRest     = regexp.MustCompile(`^[ \t]*(#.*)?\r?\n`)
	comment      = regexp.MustCompile(`[ \t]*#[^\r\n]*`)
)

// past returns the end of what a pattern matches at an offset; the offset itself if nothing.
func (s source) past(pattern *regexp.Regexp, at int) int {
	return at + len(pattern.FindString(s.text[at:]))
}

// pastMark returns the end of a mark, such as a comma, if it is what comes next; else the offset itself.
func (s source) pastMark(mark string, at int) int {
	if next := s.past(filler, at); strings.HasPrefix(s.text[next:], mark) {
		return next + len(mark)
	}
	return at
}

func (s source) lineStart(at int) int { return strings.LastIndexByte(s.text[:at], '\n') + 1 }

func (s source) nextLine(at int) int {
	line, _, _ := strings.Cut(s.text[at:], "\n")
	return min(at+len(line)+1, len(s.text))
}

// content returns where a node begins, without its anchor and its tag.
func (s source) content(node *yaml.Node) int {
	return s.past(filler, s.past(properties, s.Start(node)))
}

func isEmpty(node *yaml.Node) bool { return isUnquoted(node) && node.Value == "" }

func isUnquoted(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.Style&^yaml.TaggedStyle == 0
}

func isTextBlock(node *yaml.Node) bool { return node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 }

func isBlock(node *yaml.Node) bool { return len(node.Content) > 0 && node.Style&yaml.FlowStyle == 0 }

// isBracketed is false of the pair in [a: b], which has no braces of its own.
func (s source) isBracketed(node *yaml.Node) bool {
	return node.Style&yaml.FlowStyle != 0 && (len(node.Content) == 0 || s.Start(node) != s.Start(node.Content[0]))
}

// end returns where a node ends, before any comment.
func (s source) end(node *yaml.Node) int {
	switch {
	case node.Kind == yaml.AliasNode:
		return s.Start(node) + len("*"+node.Value)
	case isEmpty(node):
		return s.past(properties, s.Start(node))
	case isUnquoted(node):
		return s.pastWords(node.Value, s.content(node))
	case isTextBlock(node):
		return s.textBlockEnd(node)
	case node.Style&yaml.DoubleQuotedStyle != 0:
		return s.past(doubleQuoted, s.content(node))
	case node.Style&yaml.SingleQuotedStyle != 0:
		return s.past(singleQuoted, s.content(node))
	case len(node.Content) == 0:
		return s.past(closer, s.content(node)+1)
	case s.isBracketed(node):
		return s.past(closer, s.end(node.Content[len(node.Content)-1]))
	}
	return s.end(node.Content[len(node.Content)-1])
}

// pastWords finds the end of text that has no escapes: only its white space differs from the file's.
func (s source) pastWords(value string, at int) int {
	rest := s.text[at:]
	for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == ' ' || r == '\t' || r == '\n' }) {
		_, rest, _ = strings.Cut(rest, word)
	}
	return len(s.text) - len(rest)
}

// textBlockEnd returns the end of the last line, which after |+ may be a blank one.
func (s source) textBlockEnd(node *yaml.Node) int {
	next := s.nextLine(s.content(node))
	words := strings.TrimRight(node.Value, " \t\n")
	blanks := strings.Count(node.Value[len(words):], "\n")
	if words != "" {
		next = s.nextLine(s.pastWords(words, next))
		blanks--
	}
	for range blanks {
		next = s.nextLine(next)
	}
	return len(strings.TrimSuffix(strings.TrimSuffix(s.text[:next], "\n"), "\r"))
}

// comments returns those between two offsets, each with the space before it. nodes are what else lies there.
func (s source) comments(from, to int, nodes ...*yaml.Node) (found []string) {
	var visit func(node *yaml.Node)
	visit = func(node *yaml.Node) {
		for _, child := range node.Content {
			visit(child)
		}
		if node.Kind != yaml.ScalarNode || isEmpty(node) {
			return
		}
		start := s.content(node)
		if isTextBlock(node) {
			start = s.nextLine(start) // its first line may have a comment
		}
		found = append(found, comment.FindAllString(s.text[from:start], -1)...)
		from = s.end(node)
	}
	for _, node := range nodes {
		if node != nil {
			visit(node)
		}
	}
	return append(found, comment.FindAllString(s.text[from:to], -1)...)
}

// entry is a member or an item. Its own text is from start to end. From head to
// tail it also has the comments, the white space and the comma around it.
type entry struct {
	key, value             *yaml.Node // an item has no key
	head, start, end, tail int
	mark                   int // the end of its colon or dash
	inBrackets             bool
}

// entries cuts a collection that is not empty into pieces that leave no gap.
func (s source) entries(node *yaml.Node) (entries []*entry) {
	size := map[yaml.Kind]int{yaml.MappingNode: 2, yaml.SequenceNode: 1}[node.Kind]
	at := s.content(node)
	if !isBlock(node) {
		at++
	}
	for group := range slices.Chunk(node.Content, size) {
		e := &entry{value: group[size-1], head: at, start: s.past(filler, at), end: s.end(group[size-1]), inBrackets: !isBlock(node)}
		e.mark = e.start + len("-")
		if size == 2 {
			e.key = group[0]
			e.start = min(e.start, s.Start(e.key))
			e.mark = s.pastMark(":", s.end(e.key))
		}
		if e.inBrackets {
			e.tail = s.past(lineRest, s.pastMark(",", e.end))
		} else {
			e.tail = s.pastDeeperComments(s.nextLine(e.end), s.column(e))
		}
		entries = append(entries, e)
		at = e.tail
	}
	if isBlock(node) {
		entries[0].head = s.commentsAbove(entries[0].start)
	}
	return entries
}

func (s source) column(e *entry) int { return e.start - s.lineStart(e.start) }

// pastDeeperComments passes the comment lines that are indented beyond a column.
func (s source) pastDeeperComments(at, column int) int {
	end := at
	for line := range strings.Lines(s.text[at:]) {
		at += len(line)
		if strings.TrimSpace(line) == "" {
			continue
		}
		if !lineRest.MatchString(line) || strings.Index(line, "#") <= column {
			break
		}
		end = at
	}
	return end
}

// commentsAbove returns where the comments and blank lines before an offset
// begin; the offset itself if it follows a dash on its line.
func (s source) commentsAbove(at int) int {
	line := s.lineStart(at)
	if strings.TrimSpace(s.text[line:at]) != "" {
		return at
	}
	for line > 0 && lineRest.MatchString(s.text[s.lineStart(line-1):line]) {
		line = s.lineStart(line - 1)
	}
	return line
}
