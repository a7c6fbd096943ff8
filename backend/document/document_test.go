package document

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// allRows pages through a document in steps that do not line up with its blocks.
func allRows(d *Document, folded ...int) []Row {
	var rows []Row
	for len(rows) < d.Page(folded, 0, 0).Total {
		rows = append(rows, d.Page(folded, len(rows), 37).Rows...)
	}
	return rows
}

func (r Row) text() string {
	var text strings.Builder
	for _, token := range r.Tokens {
		text.WriteString(token.Text)
	}
	return text.String()
}

func TestJSONKeepsItsSpelling(t *testing.T) {
	var got []string
	for _, row := range allRows(New([]byte(`{"z":1.0, "id":9007199254740993,"e":[ ],"a":["\u00e9",null]}`))) {
		line := strings.Repeat("  ", row.Depth)
		for _, token := range row.Tokens {
			if token.Kind != "punctuation" {
				line += string(token.Kind) + "="
			}
			line += token.Text
		}
		got = append(got, line)
	}
	want := []string{
		`{`, `  key="z":number=1.0,`, `  key="id":number=9007199254740993,`, `  key="e":[],`,
		`  key="a":[`, `    string="\u00e9",`, `    keyword=null`, `  ]`, `}`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestWhatCountsAsJSON(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + "1" + strings.Repeat("]", depth) }
	for body, want := range map[string]bool{
		" [1]\n": true, "{}\n{\"a\":1}\n2": true, nested(1000): true,
		"": false, `"a"`: false, "12": false, "[info] started": false, `{"a":1`: false,
		`{"a":1},`: false, "[1}": false, "[1]]": false, `["a`: false, nested(100_000): false,
	} {
		if got := New([]byte(body)).Page(nil, 0, 1).JSON; got != want {
			t.Errorf("%.20q: JSON = %v", body, got)
		}
	}
}

func TestPageOutOfRange(t *testing.T) {
	for _, body := range []string{"", "[1,[2]]"} {
		page := New([]byte(body)).Page([]int{-1, 1, 2, 2, 99}, 50, 10)
		if encoded, _ := json.Marshal(page.Rows); string(encoded) != "[]" {
			t.Errorf("%q: rows = %s", body, encoded)
		}
	}
}

func TestFind(t *testing.T) {
	long := strings.Repeat("x", rowWidth-4) + "Needle"
	d := New([]byte(`{"id":5,"name":"ÉCOLE école","long":"` + long + `"}`))
	for query, want := range map[string][]int{
		"école": {2}, "NEEDLE": {3}, `"id": 5`: {1}, `"`: {1, 2, 3, 4}, "absent": {}, "": {},
	} {
		if got := d.Find(query); !slices.Equal(got.Rows, want) || got.More {
			t.Errorf("Find(%q) = %v, want %v", query, got, want)
		}
	}
}

func TestFindAcrossSearchWindows(t *testing.T) {
	for shift := range 8 {
		d := New([]byte(strings.Repeat("\n", searchWindow-shift) + "ÉtÉ\n"))
		if got := d.Find("été").Rows; !slices.Equal(got, []int{searchWindow - shift}) {
			t.Errorf("%d bytes before the edge: %v", shift, got)
		}
	}
}

func TestManyRows(t *testing.T) {
	const items = 1_000_000
	body := []byte("[[" + strings.Repeat("1,", items) + "2],3]")
	d := New(body)
	if d.Size() < len(body) || d.Size() > len(body)*3/2 {
		t.Errorf("holds %d bytes for a body of %d", d.Size(), len(body))
	}
	if got := d.Find("2").Rows; !slices.Equal(got, []int{items + 2}) {
		t.Errorf("found %v", got)
	}
	if got := d.Find("1"); len(got.Rows) != maxMatchRows || !got.More {
		t.Errorf("found %d rows, more = %v", len(got.Rows), got.More)
	}
	if rows := allRows(d, 1); len(rows) != 4 || rows[1].Hidden != items+1 || rows[1].Closing != "]," || rows[2].text() != "3" {
		t.Errorf("folded to %+v", rows)
	}
}

func BenchmarkNew(b *testing.B) {
	body := bytes.NewBufferString("[")
	for i := 0; body.Len() < 10<<20; i++ {
		fmt.Fprintf(body, `{"id":%d,"name":"row-%d","active":true,"tags":["alpha","beta"]},`, i, i)
	}
	body.WriteString("0]")
	b.SetBytes(int64(body.Len()))
	for b.Loop() {
		New(body.Bytes())
	}
}

func TestFitKeepsStringsWithinThePane(t *testing.T) {
	long := strings.Repeat("some words ", 20) + strings.Repeat("x", 100)
	for _, row := range allRows(New([]byte(`{"a":{"description":"` + long + `","b":1}}`)).Fit(48)) {
		width := 2*row.Depth + len(row.text()) + strings.Count(row.text(), ":")
		if row.Line == 0 {
			width += 2
		}
		if width > 48 {
			t.Errorf("%d columns: %s", width, row.text())
		}
	}
	if large := New(bytes.Repeat([]byte("x"), largestFitted+1)); large.Fit(48) != large || !large.Page(nil, 0, 1).Fixed {
		t.Error("a very large body was indexed again")
	}
}
