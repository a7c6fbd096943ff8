package schema

import (
	"math/big"
	"slices"

	"patchbay/backend/wire"
)

// Longer numbers and exponents would make exact arithmetic slow.
var modestNumber = wire.Pattern(`^-?[\d.]{1,40}([eE][-+]?\d{1,3})?$`)

func (c *conjunction) numbers(keyword string) []*big.Rat {
	var numbers []*big.Rat
	for _, v := range c.all(keyword) {
		if modestNumber().Match(v.raw) {
			number, _ := new(big.Rat).SetString(string(v.raw)) // it is a JSON number
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// sampleNumber returns the nth allowed number, counting from the one nearest to 1.
func sampleNumber(c *conjunction, whole bool, n int) string {
	step, fixed := big.NewRat(1, 1), whole
	for _, multiple := range c.numbers("multipleOf") {
		switch {
		case multiple.Sign() <= 0:
		case fixed: // the least multiple of both
			step.Mul(step, new(big.Rat).SetInt(new(big.Rat).Quo(multiple, step).Num()))
		default:
			step, fixed = multiple, true
		}
	}
	const finest = 12
	for range finest {
		low, high := firstStep(c, "minimum", "exclusiveMinimum", step), firstStep(c, "maximum", "exclusiveMaximum", new(big.Rat).Neg(step))
		count := big.NewInt(1)
		if high != nil && high.Neg(high).Cmp(count) < 0 {
			count.Set(high)
		}
		if low != nil && low.Cmp(count) > 0 {
			count.Set(low)
		}
		count.Add(count, big.NewInt(int64(n)))
		if high != nil && count.Cmp(high) > 0 { // go on downwards from below the start
			count.Sub(high, big.NewInt(int64(n)))
		}
		if fixed || low == nil || count.Cmp(low) >= 0 {
			number := new(big.Rat).Mul(new(big.Rat).SetInt(count), step)
			digits, _ := number.FloatPrec()
			return number.FloatString(digits)
		}
		step.Quo(step, big.NewRat(10, 1))
	}
	return slices.MaxFunc(append(c.numbers("minimum"), c.numbers("exclusiveMinimum")...), (*big.Rat).Cmp).FloatString(2 * finest)
}

// firstStep returns the fewest steps from zero that are within the bounds, or nil if there are no bounds.
func firstStep(c *conjunction, inclusive, exclusive string, step *big.Rat) (first *big.Int) {
	// Draft 4 and OpenAPI 3.0 make the inclusive bound exclusive with a flag.
	flagged := slices.ContainsFunc(c.all(exclusive), func(v *value) bool { return v.is('t') })
	for _, keyword := range []string{inclusive, exclusive} {
		for _, bound := range c.numbers(keyword) {
			bound.Quo(bound, step)
			steps := new(big.Int).Div(bound.Num(), bound.Denom())
			if !bound.IsInt() || keyword == exclusive || flagged {
				steps.Add(steps, big.NewInt(1))
			}
			if first == nil || steps.Cmp(first) > 0 {
				first = steps
			}
		}
	}
	return first
}
