package wire_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"patchbay/backend/wire"
)

// Each line is who sends (> for the host), the HTTP exchange, the name of the call that owns it, and the message.
func TestPairing(t *testing.T) {
	for name, conversation := range map[string]struct{ lines, ends string }{
		"concurrent calls": {`
			> 0 - "id":0,"method":"tools/list"
			> 0 a "id":1,"method":"tools/call","params":{"name":"a","_meta":{"progressToken":7}}
			< 0 a "method":"notifications/message"
			> 0 b "id":"1","method":"tools/call","params":{"name":"b"}
			< 0 - "method":"notifications/message"
			< 0 a "method":"notifications/progress","params":{"progressToken":7}
			< 0 - "id":0,"result":{}
			< 0 b "id":"1","result":{"isError":true}
			< 0 a "id":1,"method":"elicitation/create"
			> 0 a "id":1,"result":{}
			< 0 a "id":1,"error":{}`, "b:toolError a:rpcError"},
		"hosts that share ids": {`
			> 1 a "id":1,"method":"tools/call","params":{"name":"a"}
			> 2 b "id":1,"method":"tools/call","params":{"name":"b"}
			< 1 a "method":"notifications/message"
			< 1 a "id":1,"result":{}
			< 2 b "id":1,"result":{}`, "a:ok b:ok"},
		"rounds": {`
			> 0 a "id":1,"method":"tools/call","params":{"name":"a"}
			< 0 a "id":1,"result":{"resultType":"input_required","requestState":"s"}
			> 0 a "id":2,"method":"tools/call","params":{"name":"a","requestState":"s"}
			< 0 a "id":2,"result":{}`, "a:ok"},
		"a cancelled call answered late": {`
			> 0 a "id":1,"method":"resources/read","params":{"uri":"a"}
			> 0 a "method":"notifications/cancelled","params":{"requestId":1}
			< 0 a "id":1,"result":{}`, "a:cancelled"},
		"tasks of both eras": {`
			> 0 a "id":1,"method":"tools/call","params":{"name":"a","task":{}}
			< 0 a "id":1,"result":{"task":{"taskId":"x"}}
			> 0 b "id":2,"method":"tools/call","params":{"name":"b"}
			< 0 b "id":2,"result":{"resultType":"task","taskId":"y"}
			> 0 b "id":3,"method":"tasks/get","params":{"taskId":"y"}
			< 0 b "id":3,"result":{"status":"completed","result":{"isError":true}}
			> 0 a "id":4,"method":"tasks/result","params":{"taskId":"x"}
			< 0 a "id":4,"result":{}`, "b:toolError a:ok"},
	} {
		t.Run(name, func(t *testing.T) {
			var pairing wire.Pairing
			var began, ends []string
			for line := range strings.Lines(strings.TrimSpace(conversation.lines)) {
				var sender, want, members string
				var route wire.Route
				if _, err := fmt.Sscan(line, &sender, &route.Exchange, &want, &members); err != nil {
					t.Fatal(err)
				}
				direction := map[string]wire.Direction{">": wire.Out, "<": wire.In}[sender]
				_, step := pairing.Add(wire.Peek(`{"jsonrpc":"2.0",`+members+"}"), direction, route, time.Now())
				owner := "-"
				if step.Call != nil {
					owner = step.Call.Name
				}
				if owner != want || step.Began && slices.Contains(began, owner) {
					t.Errorf("%s belongs to %s (began: %v), want %s", members, owner, step.Began, want)
				}
				if began = append(began, owner); step.Ended {
					ends = append(ends, owner+":"+string(step.Call.Outcome))
				}
			}
			if got := strings.Join(ends, " "); got != conversation.ends || pairing.Abandon(nil, wire.Interrupted, nil, time.Now()) != nil {
				t.Errorf("ended %q, want %q and none left", got, conversation.ends)
			}
		})
	}
}
