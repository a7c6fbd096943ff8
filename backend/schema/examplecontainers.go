package schema

import (
	"slices"
	"strconv"
	"strings"
)

func (s *sampler) object(node *Node, c *conjunction, pointer string, turn, try int) string {
	least, most := c.counts("Properties")
	var members []string
	has := map[string]bool{}
	add := func(key string, at, turn int) bool {
		text := s.value(at, pointer+pointerTo(key), turn)
		if text != "" {
			members, has[key] = append(members, string(quote(key))+":"+text), true
		}
		return text != ""
	}
	s.left -= len(node.Fields)
	for _, field := range node.Fields {
		if field.Required || slices.Contains(s.needed[pointer], field.Name) {
			if !add(field.Name, field.Node, turn) {
				return ""
			}
		} else if try == 0 && len(members) < most && s.volunteers(field, pointer) {
			add(field.Name, field.Node, turn)
		}
	}
	// One more field is what tells apart the branches of a oneOf that all allow the bare object.
	// The first retry goes without, in case an optional field was the fault.
	if try > 1 && len(node.Fields) > 0 {
		if field := node.Fields[(try-2)%len(node.Fields)]; !has[field.Name] {
			add(field.Name, field.Node, turn)
		}
	}
	for _, field := range node.Fields {
		if len(members) < least && !has[field.Name] {
			add(field.Name, field.Node, turn)
		}
	}
	if node.Rest != nil {
		if node.Fields == nil && pointer != "" && try == 0 && s.nodes[*node.Rest].Kind != Any {
			least = max(least, min(1, most))
		}
		for n := 0; len(members) < least && s.left > 0; n++ {
			s.left -= stepCost
			if key := s.sampleKey(c, n); !has[key] && !add(key, *node.Rest, turn) {
				break
			}
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}

// volunteers reports whether an optional field belongs in the example.
func (s *sampler) volunteers(field Field, pointer string) bool {
	c := s.pending[field.Node]
	wanted := pointer == "" && s.all || c.all("examples") != nil || c.all("example") != nil
	return wanted && !s.nodes[field.Node].Deprecated && s.tries[pointer+pointerTo(field.Name)] < patience
}

func (s *sampler) sampleKey(c *conjunction, n int) string {
	names := &conjunction{}
	for _, schema := range c.all("propertyNames") {
		s.budget = exampleBudget // resolving may have spent it
		s.include(names, schema, 0)
		s.left -= exampleBudget - s.budget
	}
	for _, listed := range names.all("enum") {
		if options := listed.list(); options != nil {
			return options[n%len(options)].text
		}
	}
	for _, patterns := range c.all("patternProperties") {
		if keys := patterns.names(); keys != nil {
			return samplePattern(keys[0], 1, n)
		}
	}
	return sampleText(&Node{Format: names.text("format")}, names, n)
}

func (s *sampler) array(node *Node, c *conjunction, pointer string, turn int) string {
	least, most := c.counts("Items")
	unique := slices.ContainsFunc(c.all("uniqueItems"), func(v *value) bool { return v.is('t') })
	count := min(most, max(least, len(node.Prefix), 1))
	if s.tries[pointer] > patience {
		count = least
	}
	var items []string
	for index := range count {
		at := node.Rest
		if index < len(node.Prefix) {
			at = &node.Prefix[index]
		}
		if at == nil {
			break
		}
		text := s.value(*at, pointer+"/"+strconv.Itoa(index), turn)
		if text == "" || s.left <= 0 {
			break
		}
		items = append(items, text)
		if unique {
			turn++
		}
	}
	if len(items) < least {
		return ""
	}
	return "[" + strings.Join(items, ",") + "]"
}
