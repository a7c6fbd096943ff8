package wire

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"
)

func TestALongBlockReadsAsAShortOneDoes(t *testing.T) {
	padding := strings.Repeat(" ", 64<<10)
	pieces := rapid.SampledFrom([]string{"a", "é", `\"`, `\\`, `\n`, `\/`, `\u0000`, `\ud83d\ude00`, `\udc00 `, "\xff"})
	rapid.Check(t, func(t *rapid.T) {
		literal := `"` + strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "") + `"`
		// The second is what a mask makes of a number.
		rest := rapid.SampledFrom([]string{`,"text":"again"`, `,"pin":[masked:pin]x`, ""}).Draw(t, "rest")
		blocks := Blocks(gjson.Parse(`{"content":[{"type":"text",` + padding + `"text":` + literal + rest + `}]}`))
		if len(blocks) != 1 || blocks[0].Payload.Raw != literal || blocks[0].Payload.Str != gjson.Parse(literal).Str {
			t.Fatalf("%s gave %+v", literal, blocks)
		}
	})
}
