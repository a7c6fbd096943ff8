package jq

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/itchyny/gojq"
)

// Expression is jq for tests: it takes variables, and refuses to order a
// missing value or two of different types, since to jq itself null is less than
// anything, and any text is more than any number.
type Expression struct {
	Source     string
	Variables  []string // those that it uses, without the $
	Fields     []string // those of its input that it plainly reads
	Tested     []string // the variables that it takes for true or false
	PassedOn   []string // the variables that it may give as they are
	ReadsInput bool     // its value may depend on its input, plainly or not

	code *gojq.Code
}

// Input is JSON that is decoded once, when an expression first needs it.
type Input func() (any, error)

// NewInput takes JSON from text, which is called once at most.
func NewInput(text func() string) Input {
	return sync.OnceValues(func() (any, error) { return decode(text()) })
}

const alike = "_alike"

var orderings = []gojq.Operator{gojq.OpLt, gojq.OpLe, gojq.OpGt, gojq.OpGe}

// requireAlike returns its two arguments as an array, if they can be ordered.
func requireAlike(_ any, sides []any) any {
	if sides[0] == nil || sides[1] == nil {
		return errors.New("one side of an ordering is missing (null)")
	}
	if left, right := gojq.TypeOf(sides[0]), gojq.TypeOf(sides[1]); left != right {
		return fmt.Errorf("the sides of an ordering differ in type: %s and %s", left, right)
	}
	return slices.Clone(sides)
}

// Parse compiles an expression.
func Parse(source string) (*Expression, error) {
	query, err := gojq.Parse(source)
	if err != nil {
		return nil, fmt.Errorf("jq: %w", err)
	}
	if strings.TrimSpace(source) == "" {
		return nil, errors.New("the expression is empty")
	}
	expression := &Expression{Source: source, Fields: fieldsOf(query), ReadsInput: readsInput(reflect.ValueOf(query))}
	expression.Tested, expression.PassedOn = testedIn(query), passedOn(query)
	walk(reflect.ValueOf(query), guardOrdering)
	require := gojq.WithFunction(alike, 2, 2, requireAlike)
	readsEnvironment := false
	environment := gojq.WithEnvironLoader(func() []string { readsEnvironment = true; return nil })
	// The compiler knows the scopes, so it is the one to name the free variables.
	for names := []string{}; ; {
		expression.code, err = gojq.Compile(query, require, environment, gojq.WithVariables(names))
		if readsEnvironment { // or each of its values would be null
			return nil, errors.New("a flow cannot read the environment: use a variable, and give it for the run")
		}
		if err == nil {
			return expression, nil
		}
		name, free := strings.CutPrefix(err.Error(), "variable not defined: $")
		if !free || slices.Contains(expression.Variables, name) {
			return nil, fmt.Errorf("jq: %w", err)
		}
		names, expression.Variables = append(names, "$"+name), append(expression.Variables, name)
	}
}

// walk visits each node of a query after those below it. gojq has no walker for its tree.
func walk(node reflect.Value, visit func(node any)) {
	switch {
	case node.Kind() == reflect.Slice:
		for i := range node.Len() {
			walk(node.Index(i), visit)
		}
	case node.Kind() == reflect.Pointer && !node.IsNil():
		for _, field := range node.Elem().Fields() {
			walk(field, visit)
		}
		visit(node.Interface())
	}
}

// guardOrdering turns `a < b` into `_alike(a; b) | .[0] < .[1]`.
func guardOrdering(node any) {
	if query, ok := node.(*gojq.Query); ok && slices.Contains(orderings, query.Op) {
		sides := &gojq.Func{Name: alike, Args: []*gojq.Query{query.Left, query.Right}}
		query.Right, _ = gojq.Parse(".[0] " + query.Op.String() + " .[1]") // valid for each ordering
		query.Left, query.Op = &gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeFunc, Func: sides}}, gojq.OpPipe
	}
}

// Eval returns each output as JSON. variables holds JSON by name.
func (e *Expression) Eval(ctx context.Context, input Input, variables map[string]string) ([]string, error) {
	value, err := input()
	if err != nil {
		return nil, fmt.Errorf("jq needs JSON to work on: %w", err)
	}
	values := make([]any, len(e.Variables))
	for i, name := range e.Variables {
		if values[i], err = decode(variables[name]); err != nil {
			return nil, fmt.Errorf("$%s has no value", name)
		}
	}
	return collect(ctx, e.code, value, values, defaultLimits, marshal)
}

// Parts returns the expressions whose values explain this one's: both sides
// of a comparison, or what is piped into a test.
func (e *Expression) Parts() (parts []*Expression) {
	query, _ := gojq.Parse(e.Source) // it has parsed before
	for _, source := range partsOf(query, "") {
		if part, err := Parse(source); err == nil {
			parts = append(parts, part)
		}
	}
	return parts
}

func partsOf(query *gojq.Query, piped string) []string {
	switch {
	case len(query.FuncDefs) > 0 || len(query.Patterns) > 0:
		return nil
	case query.Term != nil && query.Term.Type == gojq.TermTypeQuery && len(query.Term.SuffixList) == 0:
		return partsOf(query.Term.Query, piped)
	case query.Op == gojq.OpPipe && query.Right.String() == "not" && partsOf(query.Left, piped) != nil:
		return partsOf(query.Left, piped)
	case query.Op == gojq.OpPipe:
		return partsOf(query.Right, piped+query.Left.String()+" | ")
	case query.Op == gojq.OpAnd || query.Op == gojq.OpOr:
		return slices.Concat(partsOf(query.Left, piped), partsOf(query.Right, piped))
	case query.Op == gojq.OpEq || query.Op == gojq.OpNe || slices.Contains(orderings, query.Op):
		var sides []string
		for _, side := range []string{query.Left.String(), query.Right.String()} {
			if !json.Valid([]byte(side)) { // a literal explains itself
				sides = append(sides, piped+side)
			}
		}
		return sides
	case piped != "":
		return []string{strings.TrimSuffix(piped, " | ")}
	}
	return nil
}
