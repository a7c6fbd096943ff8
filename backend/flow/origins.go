package flow

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

// origins has, for a captured variable or $item, the values that it was made from, however indirectly:
// variables, and results whose secrets it has read. It is nil in a flow that asks no model.
type origins map[string]map[string]bool

// noteOrigins records that a variable gets its value from an expression.
func (s scope) noteOrigins(ctx context.Context, variable string, expr Expr) {
	if s.origins == nil {
		return
	}
	values := s.originsOf(ctx, expr)
	if s.origins[variable] == nil {
		s.origins[variable] = values
		return
	}
	maps.Copy(s.origins[variable], values)
}

// originsOf returns those of an expression's value.
func (s scope) originsOf(ctx context.Context, expr Expr) map[string]bool {
	values := map[string]bool{}
	for _, name := range expr.Variables {
		values[s.variables[name]] = true
		maps.Copy(values, s.origins[name])
	}
	if expr.ReadsInput && s.readsSecret(ctx, expr) {
		values[s.input.text()] = true
	}
	return values
}

// readsSecret reports whether an expression has another value once the secrets in its input are masked.
func (s scope) readsSecret(ctx context.Context, expr Expr) bool {
	valuesFor := func(text string) []string {
		s.input = jsonInput(text)
		values, _ := s.eval(ctx, expr.Expression) // a failure has none, which differs too
		return values
	}
	text := s.input.text()
	masked := s.mask(text)
	return masked != text && !slices.Equal(valuesFor(text), valuesFor(masked))
}

// isMadeOfSecret reports whether an expression may have worked a secret into a text, where no rule would know it again.
// What is a mask already, or stands in the harmless part of the variable, is not.
func (s scope) isMadeOfSecret(ctx context.Context, expr Expr, text string, hide func(string) string) bool {
	if wire.MaskPattern.FindString(text) == text {
		return false
	}
	return slices.ContainsFunc(slices.Collect(maps.Keys(s.originsOf(ctx, expr))), func(origin string) bool {
		value := gjson.Parse(origin).String()
		harmless := hide(s.mask(value))
		return harmless != value && !strings.Contains(harmless, text)
	})
}
