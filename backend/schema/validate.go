package schema

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

const (
	maxProblems = 100
	notChecked  = "Not checked: "
)

// Problem is one way in which a value breaks its schema.
type Problem struct {
	// Pointer is the JSON Pointer of the field, even of a missing one; "" is the whole value.
	Pointer string `json:"pointer"`
	Message string `json:"message"`
}

// Validate returns the problems of instance, ordered by pointer and never nil.
// Invalid JSON, or a schema that cannot be applied, is one Problem at "".
// Nothing is fetched or read from disk.
func Validate(schema, instance []byte) []Problem {
	return NewValidator(string(schema)).problems(instance)
}

// Validator holds many values to one schema, which it compiles once. It is not safe for concurrent use.
type Validator struct {
	schema   string
	compiled func() (*compiled, error)
}

// NewValidator returns one. An empty schema allows everything.
func NewValidator(schema string) *Validator {
	return &Validator{strings.TrimSpace(schema), sync.OnceValues(func() (*compiled, error) { return compile([]byte(schema)) })}
}

// Faults is Validate without the problem that a schema cannot be applied.
func (v *Validator) Faults(instance string) []Problem {
	return slices.DeleteFunc(v.problems([]byte(instance)), Problem.unchecked)
}

func (v *Validator) problems(instance []byte) []Problem {
	if problem := syntaxProblem(instance); problem != "" {
		return []Problem{{Message: problem}}
	}
	if v.schema == "" {
		return []Problem{}
	}
	err := v.check(instance)
	var invalid *jsonschema.ValidationError
	switch {
	case err == nil:
		return []Problem{}
	case !errors.As(err, &invalid):
		return []Problem{{Message: notChecked + err.Error()}}
	}
	return ordered(explain(invalid))
}

func ordered(problems []Problem) []Problem {
	slices.SortFunc(problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Pointer, b.Pointer), cmp.Compare(a.Message, b.Message))
	})
	problems = slices.Compact(problems)
	return problems[:min(len(problems), maxProblems)]
}

func (v *Validator) check(instance []byte) (err error) {
	// The library panics on numbers that math/big refuses, such as 1e999999999.
	defer func() {
		if recover() != nil {
			err = errors.New("the validator cannot handle this schema or value")
		}
	}()
	compiled, err := v.compiled()
	if err != nil {
		return err
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(instance))
	if err != nil {
		return err
	}
	return compiled.validate(value, len(instance))
}

func syntaxProblem(instance []byte) string {
	var syntax *json.SyntaxError
	if !errors.As(json.Unmarshal(instance, new(json.RawMessage)), &syntax) {
		return ""
	}
	line := 1 + bytes.Count(instance[:max(syntax.Offset-1, 0)], []byte("\n"))
	return fmt.Sprintf("Not valid JSON on line %d: %s", line, syntax)
}
