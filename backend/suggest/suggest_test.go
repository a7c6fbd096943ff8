package suggest

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func TestClosest(t *testing.T) {
	names := strings.Fields("demo get_issue get_issues list_issues search_products place_order cancel_order a")
	for typed, want := range map[string]string{
		"dmeo": "demo", "DEMO": "demo", "serch_prodcts": "search_products", "getIssue": "get_issue", "get_issu": "get_issue",
		"order": "place_order cancel_order", "search": "search_products", "get_issuez": "get_issue get_issues",
		"demo": "", "kettle": "", "b": "", "--": "", "": "",
	} {
		if got := strings.Join(Closest(typed, names), " "); got != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}

func TestOneSlipIsAlwaysFound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`[a-e]{3,12}`).Draw(t, "name")
		at := rapid.IntRange(0, len(name)-2).Draw(t, "at")
		start, first, second, end := name[:at], name[at:at+1], name[at+1:at+2], name[at+2:]
		typed := start + rapid.SampledFrom([]string{second + first, second, "x" + second, first + "x" + second}).Draw(t, "slip") + end
		if got := Closest(typed, []string{"zzzz", name}); typed != name && !slices.Equal(got, []string{name}) {
			t.Fatalf("%q gave %q", typed, got)
		}
	})
}
