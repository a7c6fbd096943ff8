package contract

import (
	"math/big"

	"patchbay/backend/schema"
)

// limit is one end of a range.
type limit struct {
	inclusive, exclusive string // keywords
	inward               int    // the sign of a move that allows less
}

var limits = []limit{
	{"minimum", "exclusiveMinimum", 1}, {"maximum", "exclusiveMaximum", -1},
	{"minLength", "", 1}, {"maxLength", "", -1},
	{"minItems", "", 1}, {"maxItems", "", -1},
	{"minProperties", "", 1}, {"maxProperties", "", -1},
}

// precision keeps apart integers that a float64 would round together.
const precision = 256

// bound is where a node puts a limit. With no text it puts none.
type bound struct {
	at        *big.Float
	exclusive bool
	text      string
}

// tighter is positive when a allows less than b, and negative when it allows more.
func (l limit) tighter(a, b bound) int {
	switch order := a.at.Cmp(b.at) * l.inward; {
	case order != 0 || a.exclusive == b.exclusive:
		return order
	case a.exclusive:
		return 1
	}
	return -1
}

// of returns the tightest bound of a node, unless one is not a number.
func (l limit) of(n *node) (tightest bound, ok bool) {
	tightest.at = new(big.Float).SetInf(l.inward > 0)
	if isSize := l.exclusive == ""; isSize && l.inward > 0 {
		tightest.at = new(big.Float)
	}
	for _, keyword := range []string{l.inclusive, l.exclusive} {
		for _, text := range n.said(keyword) {
			at, _, err := big.ParseFloat(text, 10, precision, big.ToNearestEven)
			if err != nil || keyword == "" {
				return tightest, false
			}
			b := bound{at: at, exclusive: keyword == l.exclusive, text: keyword + " " + text}
			if b.exclusive && n.Kind == schema.Integer && at.IsInt() {
				b.at, b.exclusive = at.Add(at, big.NewFloat(float64(l.inward))), false
			}
			if l.tighter(b, tightest) > 0 {
				tightest = b
			}
		}
	}
	return tightest, true
}

// limit compares one end of a range, and reports whether it could.
func (w *walk) limit(p place, l limit) bool {
	before, wasNumber := l.of(p.before)
	after, isNumber := l.of(p.after)
	if !wasNumber || !isNumber {
		return false
	}
	if before.text != after.text {
		order := l.tighter(after, before)
		w.shift("range", p.path, "The range", order > 0, order < 0, before.text, after.text)
	}
	return true
}
