package contract

import (
	"fmt"
	"hash/fnv"
	"slices"

	"patchbay/backend/schema"
)

// printDepth is how far down two variants are told apart before they are paired.
const printDepth = 4

// partners pairs the alternatives of two unions, whose order means nothing:
// first those that look the same, then each with the most similar that is left.
func (w *walk) partners(before, after []*node) (pairs [][2]*node, gone, added []*node) {
	if len(before) == 1 && len(after) == 1 && family(before[0]) == family(after[0]) {
		return [][2]*node{{before[0], after[0]}}, nil, nil
	}
	pairs, unpaired, added := pairUp(before, after, func(n *node) uint64 { return n.print(printDepth) })
	for _, old := range unpaired {
		best, most := -1, 0
		for at := 0; at < len(added) && w.steps < mostSteps; at++ {
			w.steps += 1 + len(old.Fields)
			if score := similarity(old, added[at]); score > most {
				best, most = at, score
			}
		}
		if best < 0 {
			gone = append(gone, old)
			continue
		}
		pairs = append(pairs, [2]*node{old, added[best]})
		added = slices.Delete(added, best, best+1)
	}
	return pairs, gone, added
}

func family(n *node) schema.Kind {
	if n.Kind == schema.Integer {
		return schema.Number
	}
	return n.Kind
}

// similarity is zero for nodes that cannot be versions of each other.
func similarity(a, b *node) int {
	if family(a) != family(b) {
		return 0
	}
	score := 1
	if a.Kind == b.Kind {
		score++
	}
	shared, _, _ := pairUp(a.Fields, b.Fields, fieldName)
	for _, pair := range shared {
		left, right := a.constant(pair[0]), b.constant(pair[1])
		if left != "" && right != "" && left != right {
			return 0
		}
		score += 2
	}
	return score
}

func (n *node) constant(field schema.Field) string {
	if options := n.in.nodes[field.Node].Options; len(options) == 1 {
		return canonical(options[0].Value)
	}
	return ""
}

// tag names an object by the constant field that tells it from other variants.
func (n *node) tag() string {
	for _, field := range n.Fields {
		if value := n.constant(field); value != "" {
			return "(" + field.Name + "=" + value + ")"
		}
	}
	return ""
}

// print is a hash of a node down to a depth. Sums make it blind to order.
func (n *node) print(depth int) uint64 {
	if n.prints[depth] != 0 {
		return n.prints[depth]
	}
	sum := hash(n.Kind)
	for keyword, values := range n.leftovers {
		if n.applies(keyword) {
			sum += hash(keyword, spelled(values))
		}
	}
	for _, option := range n.Options {
		sum += hash(canonical(option.Value))
	}
	if depth > 0 {
		child := func(at int) uint64 { return hash(n.in.nodes[at].print(depth-1), n.in.nodes[at].Nullable) }
		for _, field := range n.Fields {
			sum += hash(field.Name, field.Required, child(field.Node))
		}
		for position, at := range n.Prefix {
			sum += hash(position, child(at))
		}
		for _, at := range n.Variants {
			sum += child(at)
		}
		if n.Rest != nil {
			sum += hash("rest", child(*n.Rest))
		}
	}
	n.prints[depth] = sum
	return sum
}

func hash(parts ...any) uint64 {
	sum := fnv.New64a()
	fmt.Fprintln(sum, parts...)
	return sum.Sum64()
}
