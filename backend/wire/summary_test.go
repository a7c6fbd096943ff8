package wire_test

import (
	"testing"

	"patchbay/backend/wire"
)

func TestASummaryLeavesOutWhatEveryResultSays(t *testing.T) {
	for result, want := range map[string]string{
		`{"resultType":"complete","ttlMs":0,"cacheScope":"public","_meta":{},"tools":[]}`: `{"tools":[]}`,
		`{"resultType":"input_required"}`:                                                 `{"resultType":"input_required"}`,
	} {
		if got, _ := wire.Summarize(wire.Text(wire.In, wire.Result, `{"result":`+result+`}`)); got != want {
			t.Errorf("%s is summed up as %s", result, got)
		}
	}
}

func TestASummaryCannotReverseItsRow(t *testing.T) {
	if got, _ := wire.Summarize(wire.Text(wire.In, wire.Stderr, "\x1b[31mred \u202edesrever")); got != `\u001b[31mred \u202edesrever` {
		t.Errorf("got %q", got)
	}
}
