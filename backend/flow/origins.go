package flow

import (
	"cmp"
	"context"
	"slices"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// twins follows secrets through expressions. The twin of a value is what it would have
// been, had every secret been a mask from the start. A flow that asks no model has none.
type twins struct {
	hide func(string) string // Evaluator.HideVariable
	// Keyed by the value too, since each item, case and trial has its own under one name.
	differing map[Var]string
}

// unknownTwin is that of a value which could not have been made without a secret.
func unknownTwin() string { return wire.Quote(wire.Mask("secret")) }

func (t *twins) of(name, value string) string {
	return cmp.Or(t.differing[Var{Name: name, Value: value}], value)
}

func (t *twins) note(name, value, twin string) {
	if twin != value {
		t.differing[Var{Name: name, Value: value}] = twin
	}
}

// noteCapture records the twin of a captured value.
func (s scope) noteCapture(ctx context.Context, name string, expr Expr, value string) {
	if s.twins != nil {
		s.twins.note(name, value, s.twinOf(ctx, expr, value))
	}
}

// noteItems records the twins of the items that `each` has given.
func (s scope) noteItems(ctx context.Context, each Expr, items []string) {
	if s.twins == nil {
		return
	}
	values, differs := s.onTwins(ctx, each)
	if !differs {
		return
	}
	if values = itemsOf(values); len(values) != len(items) {
		values = slices.Repeat([]string{unknownTwin()}, len(items))
	}
	for i, item := range items {
		s.twins.note(itemVariable, item, values[i])
	}
}

// noteGathered records the twin of the array of what several items or cases have captured.
func (s scope) noteGathered(name string, values []string) {
	if s.twins != nil {
		each := xslices.Map(values, func(value string) string { return s.twins.of(name, value) })
		s.twins.note(name, wire.Array(values), wire.Array(each))
	}
}

// twinOf returns the twin of an expression's value.
func (s scope) twinOf(ctx context.Context, expr Expr, value string) string {
	switch values, differs := s.onTwins(ctx, expr); {
	case !differs:
		return value
	case len(values) == 1:
		return values[0]
	}
	return unknownTwin()
}

// onTwins evaluates an expression on the twins of what it reads, and reports whether that gives something else.
func (s scope) onTwins(ctx context.Context, expr Expr) (values []string, differs bool) {
	masked := scope{input: s.input, variables: map[string]string{}}
	for _, name := range expr.Variables {
		if value, isSet := s.variables[name]; isSet {
			masked.variables[name] = s.maskedValue(s.twins.of(name, value))
			differs = differs || masked.variables[name] != value
		}
	}
	if expr.ReadsInput {
		text := s.input.text()
		twin := s.maskedValue(text)
		s.input, masked.input = jsonInput(text), jsonInput(twin) // neither has .tokens or .faults
		differs = differs || twin != text
	}
	if !differs {
		return nil, false
	}
	unmasked, _ := s.eval(ctx, expr.Expression)
	values, _ = masked.eval(ctx, expr.Expression) // a failure has none, which differs too
	return values, !slices.Equal(values, unmasked)
}

// maskedValue masks JSON, and returns JSON.
func (s scope) maskedValue(value string) string {
	text, masked := gjson.Parse(value).String(), s.mask(value)
	if s.twins.hide(text) != text || masked != value && !gjson.Valid(masked) {
		return unknownTwin()
	}
	return masked
}

// isMadeOfSecret reports whether an expression has worked a secret into its value, where no rule knows it again.
// text is that value with the masks that the rules have given it.
func (s scope) isMadeOfSecret(ctx context.Context, expr Expr, value, text string) bool {
	if wire.MaskPattern.FindString(text) == text {
		return false
	}
	twin := s.twinOf(ctx, expr, value)
	unlabelled := func(text string) string { return wire.MaskPattern.ReplaceAllString(text, wire.Mask("secret")) }
	return twin != value && unlabelled(s.inWords(expr, twin)) != unlabelled(text)
}
