package schema

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"patchbay/backend/xslices"
)

const (
	deepestSlot = 4
	mostSlots   = 200
	// longestBound is the longest text or list that is made to meet a bound.
	longestBound = 10_000
)

// Slot is a place in a schema's values, with values that try it. They are JSON, from the generator of Example.
type Slot struct {
	Path     []Step
	Name     string // of the nearest property
	Node     Node
	Required bool
	Sample   string
	// Declared is what the schema names itself: each option, the bounds, the default, examples and null.
	Declared []string
	// Outside is what lies just beyond that: past a bound, not an option, of another type or form.
	Outside []string
	// Bounded says that a number has a maximum.
	Bounded bool
}

// Step leads from a value to one within it.
type Step struct {
	Key     string // or an index
	InArray bool
	// Around is a value for the outer place. With IsBranch it is one of a union's, which no other can stand for.
	Around   string
	IsBranch bool
}

// Pointer returns the JSON Pointer of the place.
func (s Slot) Pointer() string {
	return pointerTo(xslices.Map(s.Path, func(step Step) string { return step.Key })...)
}

// Slots returns the places in the values of a schema, outer ones first. A union has a slot for each branch.
func Slots(raw []byte) []Slot {
	root, err := parse(raw)
	if err != nil {
		return nil
	}
	f := slotFinder{sampler: &sampler{resolver: resolve(root, false), tries: map[string]int{}, needed: map[string][]string{}}}
	f.visit(0, Slot{Required: true}, false, nil)
	slices.SortStableFunc(f.slots, func(a, b Slot) int { return len(a.Path) - len(b.Path) })
	return f.slots
}

type slotFinder struct {
	*sampler
	slots []Slot
}

func (f *slotFinder) sample(at, turn int) string {
	f.made, f.left = map[string]bool{}, exampleBudget
	return f.value(at, "/slot", turn)
}

func (f *slotFinder) visit(at int, slot Slot, isBranch bool, above []int) {
	if len(slot.Path) > deepestSlot || len(f.slots) >= mostSlots || slices.Contains(above, at) {
		return
	}
	node, above := f.nodes[at], append(slices.Clone(above), at)
	if node.Kind == Union {
		first := len(f.slots)
		for _, variant := range node.Variants {
			f.visit(variant, slot, true, above)
		}
		if first < len(f.slots) && len(slot.Path) > 0 {
			f.slots[first].Declared = append(f.slots[first].Declared, f.named(&node, at)...)
		}
		return
	}
	slot.Node, slot.Sample = node, f.sample(at, 0)
	if slot.Sample == "" {
		return
	}
	if len(slot.Path) > 0 || isBranch {
		f.addValues(&slot, at, isBranch)
		f.slots = append(f.slots, slot)
	}
	within := func(key, name string, inArray, required bool) Slot {
		step := Step{Key: key, InArray: inArray, Around: slot.Sample, IsBranch: isBranch}
		return Slot{Path: append(slices.Clone(slot.Path), step), Name: name, Required: required}
	}
	for _, field := range node.Fields {
		f.visit(field.Node, within(field.Name, field.Name, false, field.Required), false, above)
	}
	for index, item := range node.Prefix {
		f.visit(item, within(strconv.Itoa(index), slot.Name, true, true), false, above)
	}
	if node.Kind == Array && node.Rest != nil && node.Prefix == nil {
		f.visit(*node.Rest, within("0", slot.Name, true, true), false, above)
	}
}

// named returns the values that any kind of node may name.
func (f *slotFinder) named(node *Node, at int) []string {
	values := xslices.Map(givenValues(node, f.pending[at]), (*value).literal)
	if node.Default != "" {
		values = append(values, node.Default)
	}
	if node.Nullable {
		values = append(values, "null")
	}
	return values
}

func (f *slotFinder) addValues(slot *Slot, at int, isBranch bool) {
	node, c := &slot.Node, f.pending[at]
	var declared, outside []string
	if isBranch {
		declared = append(declared, slot.Sample)
	}
	switch node.Kind {
	case Enum:
		declared = append(declared, xslices.Map(node.Options, func(option Option) string { return option.Value })...)
		outside = []string{`"not-an-option"`}
	case Boolean:
		declared, outside = append(declared, "true", "false"), []string{`"not-a-boolean"`}
	case Integer, Number:
		bounds, beyond := numberBounds(c, node.Kind == Integer)
		declared, outside = append(declared, bounds...), slices.Concat(beyond, []string{`"not-a-number"`})
		if node.Kind == Integer {
			outside = append(outside, "1.5")
		}
		slot.Bounded = c.numbers("maximum") != nil || c.numbers("exclusiveMaximum") != nil
	case String:
		text := func(length int) string { return `"` + strings.Repeat("a", length) + `"` }
		bounds, beyond := sizeBounds(c, "Length", text)
		if c.text("pattern") != "" || formatSamples[node.Format] != "" {
			bounds, beyond = []string{f.sample(at, 1), f.sample(at, 7)}, append(beyond, `"not the form!"`)
		}
		declared, outside = append(declared, bounds...), slices.Concat(beyond, []string{`{"not":"text"}`})
	case Array:
		list := func(count int) string {
			items := make([]string, count)
			for turn := range items {
				items[turn] = `"example"`
				if node.Rest != nil {
					items[turn] = f.sample(*node.Rest, turn)
				}
			}
			return "[" + strings.Join(items, ",") + "]"
		}
		bounds, beyond := sizeBounds(c, "Items", list)
		declared, outside = append(declared, bounds...), slices.Concat(beyond, []string{`"not-a-list"`})
	case Object:
		outside = []string{`"not-an-object"`}
	default:
	}
	slot.Declared, slot.Outside = xslices.Unique(append(declared, f.named(node, at)...)), outside
}

// numberBounds returns the least and the greatest allowed number, where there are such, and their neighbours outside.
func numberBounds(c *conjunction, whole bool) (bounds, beyond []string) {
	spell := func(number *big.Rat) string {
		digits, _ := number.FloatPrec()
		return number.FloatString(digits)
	}
	for _, side := range []struct {
		inclusive, exclusive string
		outwards             int64
	}{{"minimum", "exclusiveMinimum", -1}, {"maximum", "exclusiveMaximum", 1}} {
		step := big.NewRat(side.outwards, 1)
		for _, bound := range c.numbers(side.inclusive) {
			// zod gives every integer the bounds of a double, which no author has chosen.
			if size, _ := bound.Float64(); math.Abs(size) < 1<<52 {
				bounds, beyond = append(bounds, spell(bound)), append(beyond, spell(new(big.Rat).Add(bound, step)))
			}
		}
		for _, bound := range c.numbers(side.exclusive) {
			beyond = append(beyond, spell(bound))
			if whole {
				bounds = append(bounds, spell(new(big.Rat).Sub(bound, step)))
			}
		}
	}
	return bounds, beyond
}

// sizeBounds is numberBounds for the length of a text or a list.
func sizeBounds(c *conjunction, of string, ofSize func(int) string) (bounds, beyond []string) {
	least, most := c.counts(of)
	limit := map[string]int{"Length": longestBound, "Items": longestBound / 10}[of]
	if least > 0 && least <= limit {
		bounds, beyond = append(bounds, ofSize(least)), append(beyond, ofSize(least-1))
	}
	if most <= limit {
		bounds, beyond = append(bounds, ofSize(most)), append(beyond, ofSize(most+1))
	}
	return bounds, beyond
}
