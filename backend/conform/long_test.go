package conform_test

import (
	"fmt"
	"strings"
	"testing"

	"patchbay/backend/conform"
	"patchbay/backend/wire"
)

func TestTheLengthOfATextChangesNoFlaw(t *testing.T) {
	flawsWith := func(text string) string {
		block := `{"type":"text","text":` + wire.Quote(text) + `,"annotations":{"priority":2}}`
		body := `{"jsonrpc":"2.0","id":1,"result":{"content":[` + block + `,` + block + `,{"type":"text"}],"isError":"no"}}`
		return fmt.Sprint(conform.Judge(wire.Peek(body), conform.Context{Revision: wire.Revision20251125, Method: wire.CallTool}))
	}
	want := flawsWith("")
	if strings.Count(want, "result.") != 4 {
		t.Fatalf("the short one has %s", want)
	}
	for _, piece := range []string{"leaf ", `\`, `"`, `{"text":"\`, "é\n"} {
		if got := flawsWith(strings.Repeat(piece, 100_000)); got != want {
			t.Errorf("with %q: got %s, want %s", piece, got, want)
		}
	}
}
