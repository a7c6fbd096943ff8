package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	exampleRounds = 16
	// exampleBudget meters one round, roughly in bytes of output.
	exampleBudget  = 1 << 20
	deepestExample = 32
	// patience is how many values a place gets before what is around it changes.
	patience = 3
)

// sampler makes a value from the keywords that say what is wanted. For those that only say
// what is wrong (not, if, overlapping oneOf), it learns from Validate and tries again.
type sampler struct {
	*resolver
	tries  map[string]int      // by pointer, the values refused there
	needed map[string][]string // by an object's pointer, the keys that Validate missed
	made   map[string]bool     // the pointers that this round filled
	open   []int               // the nodes around the value being made
	all    bool                // fill the optional fields at the root too
	left   int
}

// Example returns JSON that satisfies a schema, or else the closest that it found. It fills the
// required fields and those with examples or, if there are none, all fields at the root.
func Example(raw []byte) []byte {
	best := []byte("{}")
	root, err := parse(raw)
	if err != nil {
		return best
	}
	s := &sampler{resolver: resolve(root, false), tries: map[string]int{}, needed: map[string][]string{}}
	fewest := maxProblems + 1
	for round := range exampleRounds {
		example := s.round()
		problems := slices.DeleteFunc(Validate(raw, example), Problem.unchecked)
		if len(problems) < fewest {
			best, fewest = example, len(problems)
		}
		switch {
		case len(problems) > 0:
			s.learn(problems)
		case round == 0 && string(example) == "{}":
			s.all, fewest = true, 1
		default:
			return best
		}
	}
	return best
}

func (s *sampler) round() []byte {
	s.made, s.left = map[string]bool{"": true}, exampleBudget
	if example := s.value(0, "", 0); example != "" && s.nodes[0].Kind != Any {
		return []byte(example)
	}
	return []byte("{}")
}

func (s *sampler) learn(problems []Problem) {
	refused := map[string]bool{}
	for _, problem := range problems {
		at := jsontext.Pointer(problem.Pointer)
		parent, key := string(at.Parent()), at.LastToken()
		if strings.HasPrefix(problem.Message, "Required") && s.made[parent] && !slices.Contains(s.needed[parent], key) {
			s.needed[parent] = append(s.needed[parent], key)
			continue
		}
		for !s.made[string(at)] {
			at = at.Parent()
		}
		refused[string(at)] = true
		for at != "" && s.tries[string(at)] >= patience {
			at = at.Parent()
			refused[string(at)] = true
		}
	}
	for pointer := range refused {
		s.tries[pointer]++
	}
}

// value returns JSON for a place, or "" if there is no end to it. Each turn gives another value.
func (s *sampler) value(at int, pointer string, turn int) string {
	s.made[pointer] = true
	return s.nth(at, pointer, turn, s.tries[pointer])
}

// nth passes turn on to the values inside, which is how the items of a set come to differ.
func (s *sampler) nth(at int, pointer string, turn, try int) (text string) {
	node, c := &s.nodes[at], s.pending[at]
	s.left -= stepCost + len(pointer)
	if s.left > 0 && len(s.open) < deepestExample && !slices.Contains(s.open, at) {
		s.open = append(s.open, at)
		text = s.compose(node, c, pointer, turn, try)
		s.open = s.open[:len(s.open)-1]
	}
	if text == "" && node.Nullable {
		return "null"
	}
	return text
}

func (s *sampler) compose(node *Node, c *conjunction, pointer string, turn, try int) (text string) {
	given := givenValues(node, c)
	s.left -= len(given)
	if turn+try < len(given) {
		s.left -= len(given[turn+try].raw)
		return given[turn+try].literal()
	}
	try = max(0, try-len(given))
	n := turn + try
	switch node.Kind {
	case Object:
		return s.object(node, c, pointer, turn, try)
	case Array:
		return s.array(node, c, pointer, turn)
	case Union:
		count := len(node.Variants)
		for skipped := 0; skipped < count && text == ""; skipped++ {
			text = s.nth(node.Variants[(try+skipped)%count], pointer, turn, try/count)
		}
		return text
	case Null:
		text = "null"
	case Boolean:
		text = []string{"false", "true"}[n%2]
	case Enum:
		text = node.Options[n%len(node.Options)].Value
	case Integer, Number:
		text = sampleNumber(c, node.Kind == Integer, n)
	case String, Any:
		text = string(quote(cmp.Or(s.content(node, c, pointer, n), sampleText(node, c, n))))
	}
	s.left -= len(text)
	return text
}

// content returns the JSON for a string that says what it holds, and else "".
func (s *sampler) content(node *Node, c *conjunction, pointer string, n int) string {
	schemas := c.all("contentSchema")
	if len(schemas) == 0 || node.Encoding != "" || !strings.HasSuffix(node.MediaType, "json") {
		return ""
	}
	return s.nth(s.builtNodeFor(schemas...), pointer, n, 0)
}

// givenValues returns the schema's own examples and its default. A default of null or "" shows nothing.
func givenValues(node *Node, c *conjunction) []*value {
	own := conjunction{parts: c.parts[c.inherited:]}
	given := own.all("example")
	for _, examples := range own.all("examples") {
		given = append(given, examples.list()...)
	}
	if !slices.Contains([]string{"null", `""`, "{}", "[]"}, node.Default) {
		given = append(given, own.all("default")...)
	}
	return given
}
