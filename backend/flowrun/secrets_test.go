package flowrun_test

import (
	"encoding/json"
	"testing"

	"patchbay/backend/core"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/wire"
)

func TestAReportHidesWhatAStepCaptured(t *testing.T) {
	const given = `"result":{"content":[],"structuredContent":{"access_token":"tok-7c1d9f3b5e2a","pin":"730194","user":"ann"}}`
	path := WriteFlow(t, `version: 1
steps:
  - server: s
    tool: login
    capture: {a: .json.access_token, b: .json.pin, c: .json.user}
  - server: s
    tool: again
    expect: ['[$a, $b, $c] == []']
`)
	for _, noHistory := range []bool{false, true} {
		b := Open(t, Headless, NoPassphrase, func(o *core.Options) { o.Pool.NoHistory = noHistory })
		b.Add(Served(t, "s", mcptest.Handler(mcptest.Options{Replies: map[string][]string{wire.CallTool: {given, `"result":{"content":[]}`}}})))
		report := string(Must(json.Marshal(b.FlowReport(path, nil)))(t))
		Contains(t, report, "[masked:access_token]", "[masked:pin]", "ann")
		Lacks(t, report, "tok-7c1d9f3b5e2a", "730194")
	}
}
