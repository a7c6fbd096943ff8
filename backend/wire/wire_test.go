package wire_test

import (
	"encoding/json"
	"errors"
	"flag"
	"maps"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"patchbay/backend/wire"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func TestParseClassesWhatServersSend(t *testing.T) {
	kinds := map[string]wire.Kind{
		`{"jsonrpc":"2.0","id":1,"result":null}`:               wire.Result,
		"\uFEFF" + `{"jsonrpc":"2.0","id":1,"result":{}} `:     wire.Result,
		`{"id":1,"result":{},"error":null}`:                    wire.Result,
		`{"jsonrpc":"2.0","id":null,"error":{"code":1}}`:       wire.Error,
		`{"jsonrpc":"2.0","id":0,"method":"ping"}`:             wire.Request,
		`{"jsonrpc":"2.0","id":null,"method":"x"}`:             wire.Notification,
		`[{"jsonrpc":"2.0","method":"notifications/unknown"}]`: wire.Notification,
	}
	for body, want := range kinds {
		if messages, err := wire.Parse(body); err != nil || messages[0].Kind != want {
			t.Errorf("%s: got %v, %v; want %s", body, messages, err, want)
		}
	}
	errs := map[string]error{
		`Server started`:                          wire.ErrNotJSON,
		`{"jsonrpc":"2.0","id":1,"result":{}}x`:   wire.ErrNotJSON,
		`{"level":"info","method":"GET","id":4}`:  wire.ErrNotMessage,
		`{"level":"error","error":"no database"}`: wire.ErrNotMessage,
		`[]`: wire.ErrNotMessage,
		strings.Repeat("[", 1000) + strings.Repeat("]", 1000): wire.ErrNotMessage,
		strings.Repeat("[", 1001) + strings.Repeat("]", 1001): wire.ErrTooDeep,
		`"\"` + strings.Repeat("[", 2000) + `"`:               wire.ErrNotMessage,
	}
	for body, want := range errs {
		if _, err := wire.Parse(body); !errors.Is(err, want) {
			t.Errorf("%.60s: got %v, want %v", body, err, want)
		}
	}
}

func TestBlocksKeepEveryPieceAndSayWhereItIs(t *testing.T) {
	value := gjson.Parse(`{"content":[{"type":"text","text":"a"},{"type":"hologram"},{"type":"text","text":5},
		{"type":"image","data":"AA==","mimeType":"image/png"},{"type":"resource","resource":{"uri":"u","blob":"AQ=="}},{"type":"resource_link","uri":"l"}],
		"messages":[{"role":"user","content":{"type":"text","text":"b"}},{"role":"assistant","content":[{"type":"audio","data":""}]}]}`)
	var kinds []string
	for _, block := range wire.Blocks(value) {
		kinds = append(kinds, block.Role+":"+string(block.Kind))
		if got := value.Get(block.Path).Raw; got != block.Payload.Raw {
			t.Errorf("%s holds %s, not %s", block.Path, got, block.Payload.Raw)
		}
	}
	if got := strings.Join(kinds, " "); got != ":text :unknown :unknown :image :resource :link user:text assistant:audio" {
		t.Fatal(got)
	}
}

func TestSetChangesOneMemberAndNothingElse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		members := rapid.MapOf(rapid.String(), rapid.SampledFrom([]string{"1.0", `"}"`, `{"a":[]}`, "9007199254740993"})).Draw(t, "members")
		object := " { } "
		for key, value := range members {
			object = wire.Set(wire.Set(object, key, "null"), key, value)
			object = wire.SetIfAbsent(object, key, "false")
		}
		var decoded map[string]json.RawMessage
		if err := json.Unmarshal([]byte(object), &decoded); err != nil {
			t.Fatal(object, err)
		}
		if !maps.EqualFunc(members, decoded, func(want string, got json.RawMessage) bool { return want == string(got) }) {
			t.Fatal(object)
		}
	})
}

func TestSummariesAreShortValidText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		body := string(rapid.SliceOfN(rapid.Byte(), 0, 600).Draw(t, "body"))
		summary, _ := wire.Summarize(&wire.Frame{Kind: wire.Stray, Body: body})
		if !utf8.ValidString(summary) || len(summary) > 750 || strings.Contains(summary, "\n") {
			t.Fatalf("%q", summary)
		}
	})
}

func TestAMistypedIsErrorIsNoSuccess(t *testing.T) {
	for value, want := range map[string]wire.Outcome{"true": wire.ToolError, `"true"`: wire.ToolError, "1": wire.ToolError, "false": wire.OK, "null": wire.OK} {
		if got := (&wire.Reply{Value: gjson.Parse(`{"isError":` + value + `}`)}).Outcome(); got != want {
			t.Errorf("isError %s is %s, not %s", value, got, want)
		}
	}
}

// What passes the check is read with gjson, so the two must agree.
func TestCheckJSONTakesWhatGjsonTakes(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		`"`, `\`, `\u`, `\ud83d`, `\udc00`, `\n`, "\xff", "\xc3", "\n", " ", "{", "}", "[", "]", ",", `"a":`, `"a":1`, "0", "-", ".", "e", "1e999", "null",
	})
	rapid.Check(t, func(t *rapid.T) {
		inside := strings.Join(rapid.SliceOfN(piece, 0, 5).Draw(t, "pieces"), "")
		for _, text := range []string{inside, `"` + inside + `"`, `{"a":1,` + inside + `}`, `[` + inside + `]`} {
			if err := wire.CheckJSON(text); (err == nil) != gjson.Valid(text) {
				t.Fatalf("%q: %v", text, err)
			}
		}
	})
	if err := wire.CheckJSON(strings.Repeat("[", 10<<20)); !errors.Is(err, wire.ErrTooDeep) {
		t.Fatal(err)
	}
}
