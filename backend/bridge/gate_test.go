package bridge

import (
	"strings"
	"testing"

	"patchbay/backend/core"
)

func TestGate(t *testing.T) {
	c, err := core.Open(core.Options{Home: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	gate := NewGate(New(t.Context(), c, nil))
	for _, step := range []struct {
		token, name, arguments string
		result                 any
		refusal                string
	}{
		{gate.token, "SaveLayout", `["ours"]`, nil, ""},
		{"", "SaveLayout", `["theirs"]`, nil, "does not come from"},
		{NewGate(nil).token, "SaveLayout", `["theirs"]`, nil, "does not come from"},
		{gate.token, "Layout", `[]`, "ours", ""},
		{gate.token, "SaveLayout", `[1]`, nil, "the arguments of SaveLayout"},
		{gate.token, "CopyText", `["there is no window"]`, nil, "internal error in CopyText"},
	} {
		result, err := gate.Invoke(step.token, step.name, []byte(step.arguments))
		if result != step.result || (err == nil) != (step.refusal == "") || err != nil && !strings.Contains(err.Error(), step.refusal) {
			t.Errorf("%s %s: got %v, %v", step.name, step.arguments, result, err)
		}
	}
}
