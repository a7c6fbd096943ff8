// Package jq evaluates jq expressions over JSON, within limits of time and
// memory, and with no access to the environment or to files.
package jq

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/itchyny/gojq"
)

// Run returns each output of expr, as compact JSON. Numbers that pass through
// untouched keep their spelling, and integers of any size stay exact; the keys
// of an object come out sorted.
func Run(ctx context.Context, expr string, input []byte) ([][]byte, error) {
	return run(ctx, expr, input, defaultLimits)
}

// Check reports what is wrong with expr, without running it.
func Check(expr string) error {
	_, err := compile(expr)
	return err
}

func run(ctx context.Context, expr string, input []byte, within limits) ([][]byte, error) {
	code, err := compile(expr)
	if err != nil {
		return nil, err
	}
	value, err := decode(input)
	if err != nil {
		return nil, fmt.Errorf("jq needs JSON to work on: %w", err)
	}
	return collect(ctx, code, value, nil, within)
}

// cutValue is how gojq's errors quote a long value: by its start, which no
// masker would know for part of a secret.
var cutValue = regexp.MustCompile(`["\[{].{5,25} \.\.\.["\]}]`)

func collect(ctx context.Context, code *gojq.Code, value any, variables []any, within limits) ([][]byte, error) {
	ctx, stop := within.enforce(ctx)
	defer stop()

	var outputs [][]byte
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
			return nil, errors.New("jq: " + cutValue.ReplaceAllString(err.Error(), "…"))
		}
		output, err := gojq.Marshal(result)
		if err != nil {
			return nil, fmt.Errorf("jq: %w", err)
		}
		if size += len(output); size > within.output {
			return nil, fmt.Errorf("jq: the output is larger than %d MiB", within.output>>20)
		}
		outputs = append(outputs, output)
	}
}

func compile(expr string) (*gojq.Code, error) {
	query, err := gojq.Parse(expr)
	if err != nil {
		return nil, fmt.Errorf("jq: %w", err)
	}
	code, err := gojq.Compile(query)
	if err != nil {
		return nil, fmt.Errorf("jq: %w", err)
	}
	return code, nil
}

func decode(input []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(input))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("text follows the first value")
	}
	return value, nil
}
