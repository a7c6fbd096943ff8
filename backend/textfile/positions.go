package textfile

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// Positions turns the lines and columns of YAML nodes, which count characters, into offsets in bytes.
type Positions struct {
	lines      []int // the character at which each line starts
	characters []int // the byte at which each character starts
}

// NewPositions indexes the text that the nodes were read from.
func NewPositions(text string) Positions {
	p := Positions{lines: []int{0}}
	for at, character := range text {
		if at == 0 && character == '\uFEFF' {
			continue
		}
		p.characters = append(p.characters, at)
		if strings.ContainsRune("\n\r\u0085\u2028\u2029", character) && !strings.HasPrefix(text[at:], "\r\n") {
			p.lines = append(p.lines, len(p.characters))
		}
	}
	p.characters = append(p.characters, len(text))
	return p
}

// Start returns where a node begins, with its anchor and its tag.
func (p Positions) Start(node *yaml.Node) int {
	line := p.lines[min(node.Line, len(p.lines))-1]
	return p.characters[min(line+node.Column-1, len(p.characters)-1)]
}
