package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"patchbay/backend/wire"
)

func TestChanges(t *testing.T) {
	for _, test := range []struct{ name, before, after, want string }{
		{"key order and layout", `{"a":1,"b":[2]}`, `{ "b": [ 2 ], "a": 1 }`, ""},
		{"literals as written", `[1.0,9007199254740993]`, `[1,9007199254740992]`, ".[0] 1.0>1; .[1] 9007199254740993>9007199254740992"},
		{"an insertion", `[1,2,3]`, `[0,1,2,3]`, ".[0] >0"},
		{"items by name", `[{"id":1},{"id":2,"n":1}]`, `[{"id":2,"n":2}]`, `.[0] {"id":1}>; .[0].n 1>2`},
		{"odd and repeated keys", `{"a b":1,"k":1,"k":2}`, `{"k":1}`, `.["a b"] 1>; .k 2>`},
		{"JSON in text", `{"t":"[{\"n\":1}]"}`, `{"t":"[{\"n\":2}]"}`, ".t | fromjson | .[0].n 1>2"},
		{"a copy as text", `{"content":[{"text":"[1]"}],"structuredContent":[1]}`, `{"content":[{"text":"[ 2 ]"}],"structuredContent":[2]}`, ".structuredContent[0] 1>2"},
		{"a copy that strays", `{"content":[{"text":"[1]"}],"structuredContent":[1]}`, `{"content":[{"text":"[3]"}],"structuredContent":[2]}`, ".content[0].text | fromjson | .[0] 1>3; .structuredContent[0] 1>2"},
		{"lines", `"a\nb\nc"`, `"a\nB\nc\nd"`, ". b>B; . >d"},
		{"no reply", ``, `{}`, ". >{}"},
		{"not JSON", `{"a`, `{"b`, `. "{\"a">"{\"b"`},
	} {
		var got []string
		for _, change := range Calls(Side{Result: test.before}, Side{Result: test.after}) {
			got = append(got, change.Path+" "+change.Before+">"+change.After)
		}
		if got := strings.Join(got, "; "); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestPairingVisitsEveryItemOnceInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items := rapid.SliceOfN(rapid.Map(rapid.IntRange(0, 400), func(n int) string { return fmt.Sprint(n) }), rapid.SampledFrom([]int{0, 300}).Draw(t, "least"), 400)
		before, after := items.Draw(t, "before"), items.Draw(t, "after")
		var left, right []string
		pair(before, after, rapid.Bool().Draw(t, "named"), func(i, j int) {
			if i >= 0 {
				left = append(left, before[i])
			}
			if j >= 0 {
				right = append(right, after[j])
			}
		})
		if !slices.Equal(left, before) || !slices.Equal(right, after) {
			t.Fatalf("visited %v and %v", left, right)
		}
	})
}

func TestExcerptsNeverSplitACharacter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("a éè日旦")))
		shared := text.Draw(t, "shared")
		before, after := Change{Before: shared + text.Draw(t, "a") + shared, After: shared + text.Draw(t, "b") + shared}.Excerpts(3, 8)
		for _, piece := range []string{before.Lead, before.Differs, before.Tail, after.Lead, after.Differs, after.Tail} {
			if !utf8.ValidString(piece) {
				t.Fatalf("%q", piece)
			}
		}
	})
}

// inventory is JSON in a text block, with every nth item changed and one left out.
func inventory(items, nth int) Side {
	var rows []string
	for i := range items {
		if stock := i % 97; i != nth {
			if i%nth == 0 {
				stock += nth
			}
			rows = append(rows, fmt.Sprintf(`{"id":%d,"name":"Item number %d","stock":%d,"tags":["green","loose"]}`, i, i, stock))
		}
	}
	return Side{Result: wire.Object("text", wire.Quote(wire.Array(rows)))}
}

func TestLongArraysStayAligned(t *testing.T) {
	if changes := Calls(inventory(5000, 4000), inventory(5000, 3000)); len(changes) != 3 {
		t.Errorf("got %d changes, want one changed, one added and one removed", len(changes))
	}
}

func BenchmarkTenMegabytes(b *testing.B) {
	before, after := inventory(115_000, 100), inventory(115_000, 7)
	b.SetBytes(int64(len(before.Result)))
	for b.Loop() {
		Calls(before, after)
	}
}
