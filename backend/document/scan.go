package document

import (
	"bytes"
	"unicode/utf8"
)

type kind uint8

const (
	none kind = iota
	textLine
	key
	stringValue
	number
	keyword
	punctuation
)

// TokenKind says how to colour a token.
type TokenKind string

const (
	textToken        TokenKind = "text"
	keyToken         TokenKind = "key"
	stringToken      TokenKind = "string"
	numberToken      TokenKind = "number"
	keywordToken     TokenKind = "keyword"
	punctuationToken TokenKind = "punctuation"
)

var kindNames = [...]TokenKind{
	textLine: textToken, key: keyToken, stringValue: stringToken,
	number: numberToken, keyword: keywordToken, punctuation: punctuationToken,
}

// A scanner reads one row. It always moves forward and accepts any bytes,
// because JSON is validated only after its depth is known to be safe.
type scanner struct {
	body []byte
	cursor
	out     *[]Token
	columns int
	used    int // of them, by the row's tokens so far
}

// take consumes the bytes up to end as one token.
func (s *scanner) take(k kind, end int) {
	if s.out != nil {
		*s.out = append(*s.out, Token{Kind: kindNames[k], Text: string(s.body[s.offset:end])})
	}
	s.used += end - s.offset
	s.offset = end
}

// next skips white space and returns the byte after it, or 0 at the end.
func (s *scanner) next() byte {
	if s.offset = skipSpace(s.body, s.offset); s.offset == len(s.body) {
		return 0
	}
	return s.body[s.offset]
}

func (s *scanner) textRow() {
	room := s.room()
	// A line of exactly that many bytes still fits, with either line ending.
	ahead := s.body[s.offset:min(s.offset+room+len("\r\n"), len(s.body))]
	line, _, ended := bytes.Cut(ahead, []byte("\n"))
	after := s.offset + len(line)
	if ended {
		line, after = bytes.TrimSuffix(line, []byte("\r")), after+1
	}
	if len(line) <= room {
		s.take(textLine, s.offset+len(line))
		s.offset, s.within = after, none
		return
	}
	s.take(textLine, s.wrapPoint(s.offset+room))
	s.within = textLine
}

// wrapPoint moves a cut back to just after a nearby space or, failing that,
// to the start of a character.
func (s *scanner) wrapPoint(limit int) int {
	reach := min(24, (limit-s.offset)/2)
	if space := bytes.LastIndexByte(s.body[limit-reach:limit], ' '); space >= 0 {
		return limit - reach + space + 1
	}
	for back := 1; back < utf8.UTFMax && !utf8.RuneStart(s.body[limit]); back++ {
		limit--
	}
	return limit
}

func (s *scanner) jsonRow() {
	for s.value() {
		if s.next() != ':' {
			if s.next() == ',' {
				s.take(punctuation, s.offset+1)
			}
			break
		}
		if s.out != nil {
			(*s.out)[len(*s.out)-1].Kind = kindNames[key]
		}
		s.take(punctuation, s.offset+1)
		s.used++ // the space that is shown after it
		s.next()
	}
	if s.within == none {
		s.next()
	}
}

// value reads a key, a scalar or a bracket, and reports whether the row may go on.
func (s *scanner) value() bool {
	if s.offset == len(s.body) {
		return false
	}
	switch b := s.body[s.offset]; {
	case s.within == stringValue:
		s.stringFrom(s.offset)
	case s.within != none:
		s.literal(s.within)
	case b == '"':
		s.stringFrom(s.offset + 1)
	case isOpener(b):
		s.take(punctuation, s.offset+1)
		if !isCloser(s.next()) {
			s.depth++
			return false
		}
		s.take(punctuation, s.offset+1)
	case isCloser(b):
		s.depth--
		s.take(punctuation, s.offset+1)
	case b == 't' || b == 'f' || b == 'n':
		s.literal(keyword)
	default:
		s.literal(number)
	}
	return s.within == none
}

func (s *scanner) stringFrom(end int) {
	limit := min(s.offset+s.room(), len(s.body))
	for ; end < limit; end++ {
		switch s.body[end] {
		case '"':
			s.take(stringValue, end+1)
			s.within = none
			return
		case '\\':
			end++
		}
	}
	// An escape that straddles the limit stays whole, or its second half
	// could be taken for the closing quote.
	if end == limit && end < len(s.body) {
		end = s.wrapPoint(end)
	}
	s.take(stringValue, min(end, len(s.body)))
	s.within = stringValue
}

func (s *scanner) literal(k kind) {
	end := s.offset + 1
	for ; end < len(s.body) && !endsLiteral[s.body[end]]; end++ {
		if end-s.offset == rowWidth {
			s.take(k, end)
			s.within = k
			return
		}
	}
	s.take(k, end)
	s.within = none
}

var endsLiteral = [256]bool{
	',': true, ':': true, '"': true, '{': true, '}': true, '[': true, ']': true,
	' ': true, '\t': true, '\r': true, '\n': true,
}

func isOpener(b byte) bool { return b == '{' || b == '[' }
func isCloser(b byte) bool { return b == '}' || b == ']' }

func skipSpace(body []byte, i int) int {
	for i < len(body) && (body[i] == ' ' || body[i] == '\n' || body[i] == '\t' || body[i] == '\r') {
		i++
	}
	return i
}
