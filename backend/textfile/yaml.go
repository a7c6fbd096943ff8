package textfile

import (
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"patchbay/backend/wire"
)

// ParseYAML returns the root of the first document; nil for an empty file.
func ParseYAML(text string) (*yaml.Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
	}
	if len(document.Content) == 0 {
		return nil, nil
	}
	return document.Content[0], CheckTags(text, document.Content[0])
}

var (
	writtenTag = regexp.MustCompile(`^(?:&\S+\s+)?(!\S*)`)
	knownTags  = []string{"!!str", "!!bool", "!!null", "!!map", "!!seq", "!!merge"}
)

// CheckTags refuses a tag that JSON has no place for, since the value would be
// read without it. It looks at the text because the parser forgets a lone !.
func CheckTags(text string, root *yaml.Node) error {
	if !strings.Contains(text, "!") {
		return nil
	}
	positions := NewPositions(text)
	for node := range Nodes(root) {
		if tag := writtenTag.FindStringSubmatch(text[positions.Start(node):]); tag != nil && !slices.Contains(knownTags, tag[1]) {
			return fmt.Errorf("line %d: YAML reads %s as a tag, and would leave it out: put the whole value in quotes, or remove the tag", node.Line, tag[1])
		}
	}
	return nil
}

// Nodes yields a node and all within it, as they are written: aliases are not followed.
func Nodes(root *yaml.Node) iter.Seq[*yaml.Node] {
	return func(yield func(*yaml.Node) bool) {
		var visit func(node *yaml.Node) bool
		visit = func(node *yaml.Node) bool {
			return yield(node) && !slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return !visit(child) })
		}
		visit(root)
	}
}

// YAML converts a file.
func YAML(text string) (string, error) {
	root, err := ParseYAML(text)
	if err != nil || root == nil {
		return "null", err
	}
	return NodeJSON(root)
}

// NodeJSON converts a node. A scalar that JSON would not spell the same way,
// such as 010 or a date, is a string, so that nothing is changed in passing.
func NodeJSON(node *yaml.Node) (string, error) {
	var converter yamlConverter
	err := converter.write(node, 0)
	return converter.String(), err
}

type yamlConverter struct {
	strings.Builder
	merges int
}

func (c *yamlConverter) write(node *yaml.Node, depth int) (err error) {
	// Aliases can make a small file a huge or an endless one.
	if depth > wire.MaxDepth {
		return fmt.Errorf("line %d: %w", node.Line, wire.ErrTooDeep)
	}
	if c.Len() > 2*MaxBytes {
		return fmt.Errorf("line %d: with its aliases expanded it is %w", node.Line, ErrTooLarge)
	}
	switch node.Kind {
	case yaml.AliasNode:
		return c.write(node.Alias, depth+1)
	case yaml.SequenceNode:
		c.WriteByte('[')
		for i := 0; i < len(node.Content) && err == nil; i++ {
			c.separate(i)
			err = c.write(node.Content[i], depth+1)
		}
		c.WriteByte(']')
	case yaml.MappingNode:
		var members []*yaml.Node
		members, err = c.members(node, depth)
		c.WriteByte('{')
		for i := 0; i < len(members) && err == nil; i += 2 {
			c.separate(i)
			c.WriteString(wire.Quote(members[i].Value) + ":")
			err = c.write(members[i+1], depth+1)
		}
		c.WriteByte('}')
	default:
		c.WriteString(scalarJSON(node))
	}
	return err
}

func (c *yamlConverter) separate(index int) {
	if index > 0 {
		c.WriteByte(',')
	}
}

// members returns a mapping's keys and values in turn, with merge keys applied.
func (c *yamlConverter) members(node *yaml.Node, depth int) (members []*yaml.Node, err error) {
	for node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if c.merges += len(node.Content) + 1; depth > wire.MaxDepth || c.merges > MaxBytes {
		return nil, fmt.Errorf("line %d: its merges are endless or %w", node.Line, ErrTooLarge)
	}
	var inherited []*yaml.Node
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		switch key := pair[0]; {
		case node.Kind != yaml.MappingNode || key.Kind != yaml.ScalarNode:
			return nil, fmt.Errorf("line %d: expected a mapping with plain keys", key.Line)
		case key.Tag == "!!merge" && pair[1].Kind == yaml.SequenceNode:
			inherited = append(inherited, pair[1].Content...)
		case key.Tag == "!!merge":
			inherited = append(inherited, pair[1])
		case seen[key.Value]:
			return nil, fmt.Errorf("line %d: the key %q is there twice", key.Line, key.Value)
		default:
			seen[key.Value], members = true, append(members, pair...)
		}
	}
	for _, parent := range inherited {
		theirs, err := c.members(parent, depth+1)
		if err != nil {
			return nil, err
		}
		for pair := range slices.Chunk(theirs, 2) {
			if !seen[pair[0].Value] {
				seen[pair[0].Value], members = true, append(members, pair...)
			}
		}
	}
	return members, nil
}

func scalarJSON(node *yaml.Node) string {
	switch plain := node.Style == 0; {
	case node.Tag == "!!null":
		return "null"
	case node.Tag == "!!bool" && slices.Contains([]string{"true", "false"}, strings.ToLower(node.Value)):
		return strings.ToLower(node.Value)
	case plain && gjson.Parse(node.Value).Type == gjson.Number && gjson.Valid(node.Value):
		return node.Value
	}
	return wire.Quote(node.Value)
}

// Members returns a mapping's keys and values in turn, with merge keys applied.
func Members(node *yaml.Node) ([]*yaml.Node, error) { return new(yamlConverter).members(node, 0) }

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
