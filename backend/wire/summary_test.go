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
