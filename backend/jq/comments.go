package jq

import "strings"

// Comments returns where each comment of an expression starts and ends. gojq's tree has no trace of them.
func Comments(source string) (spans [][2]int) {
	var open []byte // the quotes and parentheses around the place
	for at := 0; at < len(source); at++ {
		char, inText := source[at], len(open) > 0 && open[len(open)-1] == '"'
		switch {
		case inText && char == '\\':
			if at++; strings.HasPrefix(source[at:], "(") {
				open = append(open, '(')
			}
		case inText && char == '"', !inText && char == ')' && len(open) > 0:
			open = open[:len(open)-1]
		case inText:
		case char == '"', char == '(':
			open = append(open, char)
		case char == '#':
			start := at
			for ; at < len(source) && source[at] != '\n'; at++ {
				if source[at] == '\\' { // which carries a comment over the end of its line
					at++
				}
			}
			spans = append(spans, [2]int{start, min(at, len(source))})
		}
	}
	return spans
}
