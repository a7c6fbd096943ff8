package schema

import (
	"encoding/base64"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	longestSample  = 4096
	longestPattern = 2048
	// Of a class of characters, the first of these that it has is taken.
	plainCharacters = "abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ-_. "
)

// formatSamples has a digit in place of each #. Hosts and addresses are those kept for documentation.
var formatSamples = map[string]string{
	"date-time": "2030-01-1#T09:30:00Z", "date": "2030-01-1#", "time": "09:3#:00Z", "duration": "PT1#M",
	"partial-date-time": "2030-01-1#T09:30:00", "partial-time": "09:3#:00",
	"email": "user#@example.com", "idn-email": "user#@example.com",
	"hostname": "host#.example.com", "idn-hostname": "host#.example.com", "ipv4": "192.0.2.#", "ipv6": "2001:db8::#",
	"uri": "https://example.com/#", "url": "https://example.com/#", "iri": "https://example.com/#",
	"uri-reference": "/page/#", "iri-reference": "/page/#", "uri-template": "https://example.com/#/{id}",
	"uuid": "00000000-0000-4000-8000-00000000000#", "uuid4": "00000000-0000-4000-8000-00000000000#",
	"uuid1": "00000000-0000-1000-8000-00000000000#", "uuid3": "00000000-0000-3000-8000-00000000000#",
	"uuid5": "00000000-0000-5000-8000-00000000000#", "uuid7": "00000000-0000-7000-8000-00000000000#",
	"ip": "192.0.2.#", "ipvanyaddress": "192.0.2.#", "name-email": "User <user#@example.com>",
	"ipv4network": "192.0.2.#/32", "ipv6network": "2001:db8::#/128", "ipvanynetwork": "192.0.2.#/32",
	"ipv4interface": "192.0.2.#/24", "ipv6interface": "2001:db8::#/64", "ipvanyinterface": "192.0.2.#/24",
	"json-pointer": "/items/#", "relative-json-pointer": "0/items/#", "regex": "^a{#}$", "semver": "1.0.#",
	"json": `{"example":#}`, "json-string": `{"example":#}`, "int64": "#", "uint64": "#", "decimal": "#.5",
}

// sampleText returns the nth string that has the node's format, length and pattern.
func sampleText(node *Node, c *conjunction, n int) string {
	least, most := c.counts("Length")
	least = min(least, longestSample)
	text := "example"
	if n > 0 {
		text += strconv.Itoa(n + 1)
	}
	format := node.Format
	if strings.HasSuffix(node.MediaType, "json") {
		format = "json"
	}
	switch sample, known := formatSamples[format]; {
	case node.Encoding != "":
		// Whole groups of three bytes need no padding, and letters encode alike in both alphabets.
		text = base64.StdEncoding.EncodeToString([]byte(strings.Repeat("abc", max(1, (least+3)/4)+n)))
	case known:
		text = strings.ReplaceAll(sample, "#", strconv.Itoa((n+1)%10))
	default:
		text += strings.Repeat("x", max(0, least-len(text)))
		if len(text) > most {
			text = strings.Repeat(string(rune('a'+n%26)), most)
		}
	}
	for at, pattern := range c.all("pattern") {
		if len(pattern.text) > longestPattern {
			continue
		}
		switch matcher, err := regexp.Compile(pattern.text); {
		case err != nil || matcher.MatchString(text):
		case at == 0:
			text = samplePattern(pattern.text, least, n)
		case strings.HasPrefix(pattern.text, "^"): // several patterns are mostly a start, a middle and an end
			text = samplePattern(pattern.text, 0, n) + text
		default:
			text += samplePattern(pattern.text, 0, n)
		}
	}
	return text
}

// samplePattern returns the nth string that matches a pattern, stretched to a length if the pattern allows.
func samplePattern(pattern string, length, n int) string {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return "example"
	}
	shortest := speller{}
	shortest.spell(parsed)
	stretched := speller{spare: max(length, 1) - len(shortest.text), turn: n}
	stretched.spell(parsed)
	text := string(stretched.text)
	// A pattern that is not anchored at its end leaves room after the match.
	if missing := length - utf8.RuneCountInString(text); missing > 0 && !strings.HasSuffix(pattern, "$") {
		text += strings.Repeat("x", missing)
	}
	return text
}

// speller writes out a regular expression.
type speller struct {
	text  []rune
	spare int // characters to add beyond the fewest
	turn  int // spent on the choices, as the digits of a number
	steps int
}

func (s *speller) choose(among int) int {
	choice := s.turn % among
	s.turn /= among
	return choice
}

func (s *speller) spell(re *syntax.Regexp) {
	if s.steps++; s.steps > 4*longestSample || len(s.text) > longestSample {
		return
	}
	switch re.Op {
	case syntax.OpLiteral:
		s.text = append(s.text, re.Rune...)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		s.character([]rune{'a', 'z'})
	case syntax.OpCharClass:
		s.character(re.Rune)
	case syntax.OpAlternate:
		s.spell(re.Sub[s.choose(len(re.Sub))])
	case syntax.OpQuest:
		s.repeat(re.Sub[0], 0, 1)
	case syntax.OpStar:
		s.repeat(re.Sub[0], 0, -1)
	case syntax.OpPlus:
		s.repeat(re.Sub[0], 1, -1)
	case syntax.OpRepeat:
		s.repeat(re.Sub[0], re.Min, re.Max)
	default:
		for _, sub := range re.Sub {
			s.spell(sub)
		}
	}
}

func (s *speller) repeat(re *syntax.Regexp, least, most int) {
	for range least {
		s.spell(re)
	}
	for count := least; count != most && s.spare > 0; count++ {
		before, spare := len(s.text), s.spare
		s.spare = 0
		s.spell(re)
		if s.spare = spare - (len(s.text) - before); s.spare == spare {
			return
		}
	}
}

// character takes one from pairs of a first and a last character.
func (s *speller) character(ranges []rune) {
	var allowed []rune
	for _, plain := range plainCharacters {
		for at := 0; at < len(ranges) && ranges[at] <= plain; at += 2 {
			if plain <= ranges[at+1] {
				allowed = append(allowed, plain)
			}
		}
	}
	if allowed == nil {
		allowed = ranges
	}
	if len(allowed) > 0 {
		s.text = append(s.text, allowed[s.choose(len(allowed))])
	}
}
