package bridge

import (
	"slices"
	"strings"
	"testing"
)

func TestMethodsThatTheRevisionLacksComeLastAndSaySo(t *testing.T) {
	var api API
	if first := api.StandardMethods("2025-11-25")[0]; first.Method != "ping" || first.Params != "" {
		t.Errorf("the first is %+v", first)
	}
	ofTasks := slices.DeleteFunc(api.StandardMethods("2026-07-28"), func(s Suggestion) bool { return !strings.HasPrefix(s.Method, "tasks/") })
	if last := ofTasks[len(ofTasks)-1]; last.Method != "tasks/list" || last.About != "Not in 2026-07-28" {
		t.Errorf("the last is %+v", last)
	}
	if params := ofTasks[0].Params; params != "{\n  \"taskId\": \"\"\n}" {
		t.Errorf("the params are %q", params)
	}
}
