package tokens

import (
	"math"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

func TestCountAgreesWithTheTokenizerOnWholeTexts(t *testing.T) {
	for _, unit := range []string{"The kettle boils at 100 degrees. ", `{"sku":"TEA-101","n":2},`, "茶壶里的水开了", "a", "\x80"} {
		text := strings.Repeat(unit, 3*pieceSize/len(unit))
		want, _ := vocabulary().Count(text)
		if got := Count(text); math.Abs(float64(got-want)) > 0.01*float64(want) {
			t.Errorf("%q: got %d, want about %d", unit, got, want)
		}
	}
}

func TestAHugeTextIsSampledThroughout(t *testing.T) {
	const half = 5 << 20
	// Eight of these letters make a token, and so do three digits.
	got, want := Count(strings.Repeat("a", half)+strings.Repeat("7", half)), half/8+half/3
	if math.Abs(float64(got-want)) > 0.02*float64(want) {
		t.Errorf("got %d, want about %d", got, want)
	}
}

func TestResult(t *testing.T) {
	const hello = `{"type":"text","text":"hello\u0020world"}`
	for result, want := range map[string]Estimate{
		`{"content":[]}`: {},
		`{"content":[` + hello + `],"structuredContent":{"a":1}}`:                               {Tokens: 2},
		`{"content":[],"structuredContent":{ "\u0061" : 1 }}`:                                   {Tokens: 5},
		`{"content":[` + hello + `,{"type":"image","data":"QUJD"},{"type":"audio","data":""}]}`: {Tokens: 2, Uncounted: 2},
		`{"contents":[{"uri":"a:1","text":"hello"},{"uri":"a:2","blob":"QUJD"}]}`:               {Tokens: 1, Uncounted: 1},
	} {
		if got := Result(&wire.Reply{Value: gjson.Parse(result)}); got != want {
			t.Errorf("%s: got %+v, want %+v", result, got, want)
		}
	}
}
