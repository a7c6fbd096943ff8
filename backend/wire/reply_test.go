package wire_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

func TestAReplyReadsTheSameAtAnySize(t *testing.T) {
	for _, before := range []string{"", strings.Repeat(`"other":1,`, 100), `"other":"` + strings.Repeat(`\"`, 1<<20) + `",`} {
		body := `{"jsonrpc":"2.0","id":1,"result":{` + before + `"is\u0045rror":true,"isError":false,"content":[{"type":"text","text":"a\nb"}]}}`
		messages, err := wire.Parse(body)
		if err != nil {
			t.Fatal(err)
		}
		reply := &wire.Reply{Value: messages[0].Value}
		for range 2 {
			if blocks := reply.Blocks(); len(blocks) != 1 || blocks[0].Payload.Str != "a\nb" || blocks[0].Path != "content.0.text" {
				t.Errorf("after %d bytes: %v", len(before), blocks)
			}
			if reply.Outcome() != wire.ToolError || reply.Member("absent").Exists() {
				t.Errorf("after %d bytes: the members were misread", len(before))
			}
		}
		if _, err := wire.Parse(body[:len(body)-1]); err == nil {
			t.Errorf("after %d bytes: a frame that is cut short was taken", len(before))
		}
	}
	if got := (&wire.Reply{Value: gjson.Parse(`["isError"]`)}).Outcome(); got != wire.OK {
		t.Errorf("a list is %s", got)
	}
}
