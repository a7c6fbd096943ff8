package jq

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func jsonText(t *rapid.T, depth int) string {
	kind := rapid.IntRange(0, min(depth, 2)).Draw(t, "kind")
	if kind == 0 {
		return rapid.SampledFrom([]string{`null`, `true`, `1.0`, `9007199254740993`, `"a"`, `"\n\u00e9\ud800"`, "\"\xff\xfe\\t\""}).Draw(t, "scalar")
	}
	children := make([]string, rapid.IntRange(0, 3).Draw(t, "count"))
	for i := range children {
		if children[i] = jsonText(t, depth-1); kind == 2 {
			children[i] = rapid.SampledFrom([]string{`"a"`, `"b"`, `"\u0061"`}).Draw(t, "key") + ": " + children[i]
		}
	}
	if kind == 2 {
		return "{" + strings.Join(children, ",") + "}"
	}
	return "[" + strings.Join(children, " , ") + "]"
}

func TestDecodeAgreesWithTheStandardLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := jsonText(t, 4)
		text = text[:len(text)-rapid.IntRange(0, 1).Draw(t, "cut")]
		var want any
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		refusal := decoder.Decode(&want)
		if got, err := decode(text); (err == nil) != (refusal == nil) || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s: got %v, %v; want %v, %v", text, got, err, want, refusal)
		}
	})
}

func TestSkippingWhatIsOffThePathChangesNoAnswer(t *testing.T) {
	ctx := t.Context()
	steps := rapid.SampledFrom([]string{".a", ".b", "[0]", "[1]", "[-1]", "[]", "[1:]", "?", "[.b]", " | .", ", .b", " as $x | .b", " // .b"})
	rapid.Check(t, func(t *rapid.T) {
		input := []byte(jsonText(t, 4))
		expr := rapid.SampledFrom([]string{".a", ".[1]", ".[]"}).Draw(t, "start") + strings.Join(rapid.SliceOfN(steps, 0, 3).Draw(t, "steps"), "")
		if Check(expr) != nil {
			t.Skip("not a filter")
		}
		got, errGot := Run(ctx, expr, input)
		want, errWant := Run(ctx, "("+expr+")", input) // brackets hide the path
		if !reflect.DeepEqual(got, want) || fmt.Sprint(errGot) != fmt.Sprint(errWant) {
			t.Fatalf("%s on %s: got %s, %v; want %s, %v", expr, input, got, errGot, want, errWant)
		}
	})
}

func TestOnlyThePathIsDecoded(t *testing.T) {
	query, _, err := compile(".a[1].b[] | length")
	if err != nil {
		t.Fatal(err)
	}
	value, err := decode(`{"x":1,"a":[{"b":2},{"b":[3],"c":4},5]}`, pathOf(query)...)
	if got, _ := marshal(value); err != nil || got != `{"a":[null,{"b":[3]}]}` {
		t.Errorf("got %s, %v", got, err)
	}
}
