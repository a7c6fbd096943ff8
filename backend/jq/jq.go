// Package jq evaluates jq expressions over JSON, within limits of time and
// memory, and with no access to the environment or to files.
package jq

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/itchyny/gojq"

	"patchbay/backend/wire"
)

// Run returns each output of expr, as compact JSON. Numbers that pass through
// untouched keep their spelling, and integers of any size stay exact; the keys
// of an object come out sorted.
func Run(ctx context.Context, expr string, input []byte) ([][]byte, error) {
	return run(ctx, expr, string(input), defaultLimits, gojq.Marshal)
}

// Output is one result of a filter: JSON, or a string without its quotes.
type Output struct {
	Text     string
	IsString bool
}

// Print is Run for output that is to be printed. It copies neither the input
// nor a string that is picked from it.
func Print(ctx context.Context, expr, input string) ([]Output, error) {
	var outputs []Output
	texts, err := run(ctx, expr, input, defaultLimits, func(value any) (string, error) {
		text, isString := value.(string)
		if outputs = append(outputs, Output{IsString: isString}); isString {
			return strings.ToValidUTF8(text, "\uFFFD"), nil
		}
		return marshal(value)
	})
	for i, text := range texts {
		outputs[i].Text = text
	}
	return outputs[:len(texts)], err
}

func marshal(value any) (string, error) {
	encoded, err := gojq.Marshal(value)
	return string(encoded), err
}

// Check reports what is wrong with expr, without running it.
func Check(expr string) error {
	_, _, err := compile(expr)
	return err
}

func run[T string | []byte](ctx context.Context, expr, input string, within limits, encode func(any) (T, error)) ([]T, error) {
	query, code, err := compile(expr)
	if err != nil {
		return nil, err
	}
	value, err := decode(input, pathOf(query)...)
	if err != nil {
		return nil, fmt.Errorf("jq needs JSON to work on: %w", err)
	}
	return collect(ctx, code, value, nil, within, encode)
}

// cutValue is how gojq's errors quote a long value: by its start, which no
// masker would know for part of a secret.
var cutValue = wire.Pattern(`["\[{].{5,25} \.\.\.["\]}]`)

func collect[T string | []byte](ctx context.Context, code *gojq.Code, value any, variables []any, within limits, encode func(any) (T, error)) ([]T, error) {
	ctx, stop := within.enforce(ctx)
	defer stop()

	var outputs []T
	size := 0
	for results := code.RunWithContext(ctx, value, variables...); ; {
		result, more := results.Next()
		if !more {
			return outputs, nil
		}
		if err, failed := result.(error); failed {
			if halt, ok := errors.AsType[*gojq.HaltError](err); ok && halt.Value() == nil {
				return outputs, nil
			}
			if ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
			return nil, errors.New("jq: " + cutValue().ReplaceAllString(err.Error(), "…"))
		}
		output, err := encode(result)
		if err != nil {
			return nil, fmt.Errorf("jq: %w", err)
		}
		if size += len(output); size > within.output {
			return nil, fmt.Errorf("jq: the output is larger than %d MiB", within.output>>20)
		}
		outputs = append(outputs, output)
	}
}

func compile(expr string) (*gojq.Query, *gojq.Code, error) {
	query, err := gojq.Parse(expr)
	if err != nil {
		return nil, nil, fmt.Errorf("jq: %w", err)
	}
	code, err := gojq.Compile(query)
	if err != nil {
		return nil, nil, fmt.Errorf("jq: %w", err)
	}
	return query, code, nil
}
