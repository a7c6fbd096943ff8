package jq

import (
	"bytes"
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestRun(t *testing.T) {
	t.Setenv("JQ_TEST_SECRET", "hidden")
	const input = `{"z":1.0,"id":9007199254740993,"rows":[{"a":"<x>"},{"a":2}]}`
	for expr, want := range map[string]string{
		".id":                 "9007199254740993",
		".id + 1":             "9007199254740994",
		".z":                  "1.0",
		".rows[].a":           `"<x>" 2`,
		"empty":               "",
		"1, halt, 2":          "1",
		"$ENV.JQ_TEST_SECRET": "null",
		"env":                 "{}",
	} {
		outputs, err := Run(t.Context(), expr, []byte(input))
		if got := string(bytes.Join(outputs, []byte(" "))); err != nil || got != want {
			t.Errorf("%s = %s, %v; want %s", expr, got, err, want)
		}
	}
}

func TestRunNamesWhatWentWrong(t *testing.T) {
	roomy := defaultLimits
	for _, c := range []struct {
		expr, input, want string
		within            limits
	}{
		{".[", "{}", "unexpected EOF", roomy},
		{"nope", "{}", "function not defined", roomy},
		{`import "x" as x; .`, "{}", "cannot load module", roomy},
		{".a.b", `{"a":1}`, "expected an object", roomy},
		{".", "plain words", "needs JSON", roomy},
		{".", "1 apple", "needs JSON", roomy},
		{"def f: f; f", "1", "stopped after", limits{time.Millisecond, roomy.output, roomy.memory}},
		{"repeat(.)", `"0123456789abcdef"`, "larger than 1 MiB", limits{time.Minute, 1 << 20, roomy.memory}},
		{"[repeat(.)]", "1", "8 MiB of memory", limits{time.Minute, roomy.output, 8 << 20}},
	} {
		runtime.GC()
		if _, err := run(t.Context(), c.expr, c.input, c.within, marshal); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s on %s: got %v, want %q", c.expr, c.input, err, c.want)
		}
	}
}

func TestRunStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, "def f: f; f", []byte("1")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestCheck(t *testing.T) {
	if err := Check(".a | length"); err != nil {
		t.Error(err)
	}
	if Check(".a |") == nil {
		t.Error("an unfinished expression passed")
	}
}
