package apps

import (
	"strings"
	"testing"
)

func TestAnAppsToolsAreListedByPageAndAgainAfterAChange(t *testing.T) {
	p := openPage(t, silentServer{}, "{}")
	p.start(`{"tools":{"listChanged":true}}`)
	p.answer("tools/list", "result", `{"tools":[{"name":"a"}],"nextCursor":"2"}`)
	equal(t, p.answer("tools/list", "result", `{"tools":[{"name":"b"}]}`).Get("params.cursor").Str, "2")
	equal(t, p.until(func(s State) bool { return s.Tools != nil }).Tools.Count, 2)

	p.post("", "notifications/tools/list_changed", "")
	p.answer("tools/list", "error", `{"code":-32603,"message":"broken"}`)
	failed := p.until(func(s State) bool { return s.Tools.Count == 0 })
	equal(t, strings.Contains(failed.Tools.Failure, "broken"), true)

	p.start("{}")
	equal(t, p.now().Tools, nil)
}

func TestACallToAnAppsToolEndsInEveryWay(t *testing.T) {
	p := openPage(t, silentServer{}, "{}")
	p.start(`{"tools":{}}`)
	p.answer("tools/list", "result", `{"tools":[{"name":"a"}]}`)
	p.until(func(s State) bool { return s.Tools != nil })
	call := func(name, arguments string) <-chan string {
		ended := make(chan string, 1)
		go func() {
			result, err := p.CallTool(t.Context(), name, arguments)
			if err != nil {
				result.Raw = err.Error()
			}
			ended <- result.Raw
		}()
		return ended
	}
	equal(t, <-call("b", "{}"), `the app has no tool called "b"`)
	equal(t, <-call("a", `{},"name":"b"`), "the arguments must be a JSON object")

	ended := call("a", `{"n": 1}`)
	equal(t, p.answer("tools/call", "result", `{"content":[]}`).Get("params").Raw, `{"name":"a","arguments":{"n":1}}`)
	equal(t, <-ended, `{"content":[]}`)

	ended = call("a", "")
	id := p.sent("method", "tools/call").Get("id").Raw
	p.CancelCalls()
	equal(t, <-ended, "the call was cancelled")
	equal(t, p.sent("method", "notifications/cancelled").Get("params.requestId").Raw, id)

	ended = call("a", "")
	p.sent("method", "tools/call")
	p.start("{}")
	equal(t, <-ended, errLeft.Error())
}
