package document

import (
	"bytes"
	"encoding/json"
	"flag"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// A fixed seed keeps runs alike; -rapid.seed on the command line still wins.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// pieces joins runs of the given parts, some long enough to span rows.
func pieces(parts ...string) *rapid.Generator[string] {
	run := rapid.Custom(func(t *rapid.T) string {
		return strings.Repeat(rapid.SampledFrom(parts).Draw(t, "part"), rapid.SampledFrom([]int{1, 1, 2, 39, 59, 119}).Draw(t, "times"))
	})
	return rapid.Map(rapid.SliceOfN(run, 0, 6), func(runs []string) string { return strings.Join(runs, "") })
}

var stringContent = pieces("a", " ", "é", "😀", `\"`, `\\`, `\n`, `\u00e9`, "]", ":")

func drawJSON(t *rapid.T, depth int) string {
	space := rapid.SampledFrom([]string{"", "", " ", "\r\n\t"}).Draw(t, "space")
	shape := rapid.IntRange(0, 4).Draw(t, "shape")
	switch {
	case depth > 0 && shape == 2:
		return rapid.SampledFrom([]string{"1.0", "-0", "1E+2", "true", "null", strings.Repeat("9", 240)}).Draw(t, "literal")
	case depth > 0 && shape > 2 || depth == 4:
		return `"` + stringContent.Draw(t, "string") + `"`
	}
	members := make([]string, rapid.IntRange(0, 6).Draw(t, "members"))
	for i := range members {
		if members[i] = space + drawJSON(t, depth+1) + space; shape == 0 {
			members[i] = `"` + stringContent.Draw(t, "key") + `"` + space + ":" + members[i]
		}
	}
	if shape == 0 {
		return "{" + space + strings.Join(members, ",") + "}"
	}
	return "[" + space + strings.Join(members, ",") + "]"
}

func TestJSONRowsRejoinToTheSameTokens(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		body := []byte(drawJSON(t, 0))
		var want, got bytes.Buffer
		if err := json.Compact(&want, body); err != nil {
			t.Fatal(err)
		}
		d := New(body)
		for _, row := range allRows(d) {
			if !utf8.ValidString(row.text()) || len(row.text()) > 2*rowWidth+4 {
				t.Fatalf("row %d is badly cut: %q", row.Index, row.text())
			}
			got.WriteString(row.text())
		}
		if !d.isJSON || got.String() != want.String() {
			t.Fatalf("JSON = %v, rejoined to %s", d.isJSON, &got)
		}
	})
}

func TestFoldingHidesExactlyWhatIsBetweenTheBrackets(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := New([]byte(drawJSON(t, 0)))
		rows := allRows(d)
		folded := rapid.SliceOf(rapid.IntRange(0, len(rows))).Draw(t, "folded")
		var want []Row
		for i := 0; i < len(rows); i++ {
			row := rows[i]
			if row.Foldable && slices.Contains(folded, i) {
				row.Hidden = slices.IndexFunc(rows[i+1:], func(r Row) bool { return r.Depth == row.Depth })
				i += row.Hidden + 1
				row.Closing = rows[i].text()
			}
			want = append(want, row)
		}
		if got := allRows(d, folded...); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v\nwant %+v", got, want)
		}
	})
}

func TestOtherTextRejoinsToTheSameLines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		body := pieces("[", `{"a":`, `"`, `\`, "}", "b", " ", "😀", "\x80", "\n", "\r\n").Draw(t, "body") + "."
		var got strings.Builder
		for _, row := range allRows(New([]byte(body))) {
			if row.Line > 1 {
				got.WriteByte('\n')
			}
			got.WriteString(row.text())
		}
		if got.String() != strings.ReplaceAll(body, "\r\n", "\n") {
			t.Fatalf("rejoined to %q", got.String())
		}
	})
}

func TestFindNamesTheRowsThatHoldTheQuery(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := New([]byte(drawJSON(t, 0)))
		var want []int
		for _, row := range allRows(d) {
			if strings.Contains(row.text(), "é") {
				want = append(want, row.Index)
			}
		}
		if got := d.Find("É").Rows; !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestFittingLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := New([]byte(rapid.SampledFrom([]string{"", "text "}).Draw(t, "start") + drawJSON(t, 0)))
		joined := func(d *Document) (lines []string) {
			for _, row := range allRows(d) {
				if row.Line > 0 {
					lines = append(lines, "")
				}
				if !utf8.ValidString(row.text()) {
					t.Fatalf("row %d is badly cut: %q", row.Index, row.text())
				}
				lines[len(lines)-1] += row.text()
			}
			return lines
		}
		if got, want := joined(d.Fit(rapid.IntRange(1, 200).Draw(t, "columns"))), joined(d); !slices.Equal(got, want) {
			t.Fatalf("got %q\nwant %q", got, want)
		}
	})
}
