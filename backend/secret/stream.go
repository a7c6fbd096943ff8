package secret

import (
	"slices"
	"strings"

	"patchbay/backend/wire"
)

const (
	// A key is given up after so many lines in all, or in a row with nothing of it, so that a lone BEGIN hides no log.
	mostKeyLines, mostOtherLines = 400, 8
	// A name is looked for so far before its value.
	mostEarlierLines, mostEarlierBytes = 10, 1 << 10
	// leastKeyRun is the shortest base64 that is taken for a key's where the layout does not say so.
	leastKeyRun = 16
)

var (
	keyBorder = wire.Pattern(`-----(BEGIN|END) [A-Z ]{0,20}PRIVATE KEY( BLOCK)?-----`)
	longRun   = wire.Pattern(`[A-Za-z0-9+/=]{40,}`)
	firstRun  = wire.Pattern(`^[A-Za-z0-9+/=]+`)
	// What follows the run is how Node, Python and loggers end a string.
	lastRun = wire.Pattern("([A-Za-z0-9+/=]+)(\\\\r)?(\\\\n)?[\"'`]?[\\s,+)}\\]]*$")
)

// Stream hides the secrets of a log that only its earlier lines give away: the body of a private
// key, or a value below its name. What a line shows by itself is left to Find. The zero value is ready.
type Stream struct {
	earlier    string // the latest lines, each with its line break
	keyLines   int    // how many more may be a key's
	otherLines int
	column     int     // where the key's text began in the line before, counted from 1
	around     [2]byte // what stood on either side of it
}

// Line returns the next line with masks in place of such secrets.
func (s *Stream) Line(line string) string {
	hidden := s.hide(line, false)
	s.remember(line)
	return hidden
}

// Unfinished is Line for the start of the next line. It leaves the stream as it was.
func (s *Stream) Unfinished(line string) string {
	trial := *s
	return trial.hide(line, true)
}

func (s *Stream) hide(line string, unfinished bool) string {
	spans := InOrder(append(s.ofKey(line, unfinished), s.belowNames(line)...))
	if len(spans) == 0 {
		return line
	}
	var hidden strings.Builder
	at := 0
	for _, span := range spans {
		hidden.WriteString(line[at:span.From] + wire.Mask(span.Label))
		at = span.To
	}
	return hidden.String() + line[at:]
}

func (s *Stream) remember(line string) {
	if len(line) >= mostEarlierBytes {
		s.earlier = ""
		return
	}
	s.earlier += line + "\n"
	for len(s.earlier) > mostEarlierBytes || strings.Count(s.earlier, "\n") > mostEarlierLines {
		_, s.earlier, _ = strings.Cut(s.earlier, "\n")
	}
}

func (s *Stream) belowNames(line string) []Span {
	if s.earlier == "" {
		return nil
	}
	spans := findBelow(s.earlier, line, 0)
	if earlier, width := withoutPrefix(s.earlier, line); width > 0 {
		spans = append(spans, findBelow(earlier, line, width)...)
	}
	if len(spans) == 0 {
		return nil
	}
	alone := map[[2]int]bool{}
	for _, span := range Find(line) {
		alone[[2]int{span.From, span.To}] = true
	}
	return slices.DeleteFunc(spans, func(span Span) bool { return alone[[2]int{span.From, span.To}] })
}

// findBelow returns the secrets of a line, read from a column on as what follows the earlier lines.
func findBelow(earlier, line string, column int) (spans []Span) {
	start := len(earlier)
	for _, span := range Find(earlier + line[column:]) {
		// Find would take the words after a lone BEGIN for a key that was cut short.
		if span.To > start && span.Basis != ByProse && !strings.Contains(span.Value, "PRIVATE KEY") {
			span.From, span.To = column+max(0, span.From-start), column+span.To-start
			spans = append(spans, span)
		}
	}
	return spans
}

// withoutPrefix returns the latest of the earlier lines that have a logger's prefix like that of a line, without it, and its width.
func withoutPrefix(earlier, line string) (rest string, width int) {
	lines := slices.Collect(strings.Lines(earlier))
	first := len(lines) - 1
	width = likePrefix(lines[first], line)
	if width == 0 {
		return "", 0
	}
	// A line with less in common has another prefix, or none.
	for first > 0 && likePrefix(lines[first-1], line[:width]) == width {
		first--
	}
	for _, each := range lines[first:] {
		rest += each[width:]
	}
	return rest, width
}

// likePrefix returns the width of the whole words that two lines start with, in which only digits differ.
// It takes one blank after them, since the rest is the indent of what is logged.
func likePrefix(a, b string) (width int) {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] && (!isDigit(a[i]) || !isDigit(b[i])) {
			break
		}
		if i > 0 && a[i] <= ' ' && a[i-1] > ' ' {
			width = i + 1
		}
	}
	return width
}

// ofKey returns the parts of a line that belong to a private key of several lines.
func (s *Stream) ofKey(line string, unfinished bool) (spans []Span) {
	var borders [][]int
	if strings.Contains(line, "PRIVATE KEY") {
		borders = keyBorder().FindAllStringIndex(line, -1)
	}
	if s.keyLines > 0 {
		body := line
		if len(borders) > 0 {
			body = line[:borders[0][0]]
		}
		spans = s.inKey(body, unfinished)
		s.keyLines--
		s.otherLines++
		if len(spans) > 0 {
			s.otherLines = 0
		}
		if s.otherLines >= mostOtherLines {
			s.keyLines = 0
		}
	}
	if len(borders) > 0 {
		s.keyLines, s.otherLines, s.column = 0, 0, 0
		if strings.HasPrefix(line[borders[len(borders)-1][0]:], "-----BEGIN") {
			s.keyLines = mostKeyLines
		}
	}
	return spans
}

// inKey returns the base64 of a line after BEGIN, and spares what a logger has put around it.
func (s *Stream) inKey(line string, unfinished bool) (spans []Span) {
	runs := longRun().FindAllStringIndex(line, -1)
	if len(runs) == 0 {
		runs = s.atColumn(line)
	}
	if last := lastRun().FindStringSubmatchIndex(line); len(runs) == 0 && last != nil {
		from, to := last[2], last[3]
		isAlone := strings.Trim(line[:from], " \t\"'`") == ""
		isLong := to-from >= leastKeyRun
		isField := to+2 == s.column && strings.HasPrefix(line[to-1:], `="`) // the msg=" before END
		endsKey := s.column > 0 && !isField && (isAlone || from+1 == s.column || isLong || line[to-1] == '=')
		if unfinished || endsKey || isAlone && (isLong || line[from] == '=') { // PGP's checksum starts so
			runs = [][]int{{from, to}}
		}
	}
	s.column, s.around = 0, [2]byte{}
	for _, run := range runs {
		spans = append(spans, Span{Secret: Secret{Label: "private_key"}, From: run[0], To: run[1]})
		if run[1]-run[0] >= leastKeyRun {
			s.column, s.around = run[0]+1, around(line, run[0], run[1])
		}
	}
	return spans
}

// atColumn returns the base64 that stands as the key did in the line before, whatever fields a logger adds after it.
func (s *Stream) atColumn(line string) [][]int {
	from := s.column - 1
	if from < 0 || from >= len(line) {
		return nil
	}
	length := len(firstRun().FindString(line[from:]))
	if length == 0 || around(line, from, from+length) != s.around {
		return nil
	}
	return [][]int{{from, from + length}}
}

// around returns the bytes on either side of a part of a line, with 0 for none.
func around(line string, from, to int) (sides [2]byte) {
	if from > 0 {
		sides[0] = line[from-1]
	}
	if to < len(line) {
		sides[1] = line[to]
	}
	return sides
}
