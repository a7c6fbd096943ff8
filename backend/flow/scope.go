package flow

import (
	"context"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/jq"
	"patchbay/backend/wire"
)

// scope is what an expression sees.
type scope struct {
	input     input
	variables map[string]string
	twins     *twins
	mask      func(string) string
}

// excerpt masks before it cuts, since half a secret is not recognised.
func (s scope) excerpt(text string, limit int) string { return wire.Clip(s.mask(text), limit) }

var lastName = wire.Pattern(`([A-Za-z_]\w*)?[^A-Za-z_]*$`)

// maskedAs masks the value of an expression under the name that it ends in, since a short secret is known by no other sign.
func (s scope) maskedAs(source, value string) string {
	member := wire.Quote(lastName().FindStringSubmatch(source)[1]) + ":"
	return strings.TrimPrefix(s.mask(member+value), member)
}

func (s scope) eval(ctx context.Context, expression *jq.Expression) ([]string, error) {
	return expression.Eval(ctx, s.input.seenBy(expression), s.variables)
}

// one evaluates an expression that must have exactly one value.
func (s scope) one(ctx context.Context, expr Expr) (string, error) {
	values, err := s.eval(ctx, expr.Expression)
	if err == nil && len(values) != 1 {
		err = fmt.Errorf("it has %d values, where one is needed", len(values))
	}
	if err != nil {
		return "", Problems{{expr.Line, expr.Source + ": " + err.Error()}}
	}
	return values[0], nil
}

// holds reports whether a condition is neither false nor null.
func (s scope) holds(ctx context.Context, expr Expr) (bool, error) {
	value, err := s.one(ctx, expr)
	// A person's "no", 0 or blank is meant as false, but a server's "no" may be Norway.
	given := gjson.Parse(value)
	if given.Str == "false" || looksFalse(value) && !expr.ReadsInput {
		if given.Type == gjson.String {
			value = "the text " + value
		}
		return false, Problems{{expr.Line, expr.Source + " is " + value + ", which jq takes for true: compare it with ==, or give a variable as NAME:=false"}}
	}
	return err == nil && value != "false" && value != "null", err
}
