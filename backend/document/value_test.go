package document

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"
)

func TestEachRowLeadsToTheValueThatItShows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := New([]byte(rapid.SampledFrom([]string{"", "\n "}).Draw(t, "margin") + drawJSON(t, 0)))
		for _, row := range d.Page(nil, 0, 150).Rows {
			value, found := d.ValueAt(row.Index)
			if !found || len(value.Keys) != row.Depth {
				t.Fatalf("row %d at depth %d has the keys %v", row.Index, row.Depth, value.Keys)
			}
			for _, token := range row.Tokens {
				holder := value.Raw
				if last := len(value.Keys) - 1; last >= 0 && value.Keys[last].Type == gjson.String {
					holder = value.Keys[last].Raw + ":" + holder
				}
				if !strings.Contains(holder+",", token.Text) {
					t.Fatalf("row %d shows %q, which is not in %s", row.Index, token.Text, holder)
				}
			}
		}
	})
}

func TestTextAndRunsOfValuesHaveNoValue(t *testing.T) {
	for _, body := range []string{"", "plain", "{}\n{}"} {
		if value, found := New([]byte(body)).ValueAt(0); found {
			t.Errorf("%q gave %s", body, value.Raw)
		}
	}
}
