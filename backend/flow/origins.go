package flow

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

// origins has, for a captured variable or $item, the values of the variables that it was made from, however indirectly.
type origins map[string]map[string]bool

// noteOrigins records that a variable gets its value from an expression.
func (s scope) noteOrigins(variable string, expr Expr) {
	values := s.originsOf(expr)
	if s.origins[variable] == nil {
		s.origins[variable] = values
		return
	}
	maps.Copy(s.origins[variable], values)
}

// originsOf returns the values of the variables that go into an expression.
func (s scope) originsOf(expr Expr) map[string]bool {
	values := map[string]bool{}
	for _, name := range expr.Variables {
		values[s.variables[name]] = true
		maps.Copy(values, s.origins[name])
	}
	return values
}

// isMadeOfSecret reports whether an expression may have worked a secret into a text, where no rule would know it again.
// What is a mask already, or stands in the harmless part of the variable, is not.
func (s scope) isMadeOfSecret(expr Expr, text string, hide func(string) string) bool {
	if wire.MaskPattern.FindString(text) == text {
		return false
	}
	return slices.ContainsFunc(slices.Collect(maps.Keys(s.originsOf(expr))), func(origin string) bool {
		value := gjson.Parse(origin).String()
		harmless := hide(s.mask(value))
		return harmless != value && !strings.Contains(harmless, text)
	})
}
