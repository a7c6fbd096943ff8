package mask_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/flowedit"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/wire"
)

// secretCase is a value with the texts in it that must be hidden, and those that must not.
// The files in testdata/secrets are model-labelled.
type secretCase struct {
	In     string // arguments, result or env
	Value  json.RawMessage
	Secret []string
	Plain  []string

	server string
	callID int64
}

// drawn matches <N> for letters and digits, <hN> for hexadecimal, <UN> for capitals and digits, and <uuid>.
var drawn = regexp.MustCompile(`<(h|U|)(\d+)>|<uuid>`)

func readSecretCases(t *testing.T, path string) (cases []*secretCase) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(alphabet string, count int) string {
		text := make([]byte, count)
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(text)
	}
	const digits, capitals, hex = "0123456789", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789abcdef"
	alphabets := map[string]string{"": digits + capitals + strings.ToLower(capitals), "h": hex, "U": digits + capitals}
	for i, written := range gjson.ParseBytes(Must(os.ReadFile(path))(t)).Array() {
		texts := map[string]string{"<uuid>": strings.Join([]string{draw(hex, 8), draw(hex, 4), draw(hex, 4), draw(hex, 4), draw(hex, 12)}, "-")}
		filled := drawn.ReplaceAllStringFunc(written.Raw, func(placeholder string) string {
			if parts := drawn.FindStringSubmatch(placeholder); texts[placeholder] == "" {
				texts[placeholder] = draw(alphabets[parts[1]], Must(strconv.Atoi(parts[2]))(t))
			}
			return texts[placeholder]
		})
		each := &secretCase{server: fmt.Sprint("case", i)}
		Check(t, json.Unmarshal([]byte(wire.Compact(filled)), each))
		cases = append(cases, each)
	}
	return cases
}

func (c *secretCase) request() pool.Request {
	request := pool.Request{Server: c.server, Method: wire.CallTool, Name: "echo", Arguments: "{}"}
	switch c.In {
	case "arguments":
		request.Arguments = string(c.Value)
	case "env":
		request.Name = "env"
	}
	return request
}

func (c *secretCase) definition(t *testing.T) config.Server {
	value := gjson.ParseBytes(c.Value)
	if c.In == "env" {
		server := Stdio(c.server, mcptest.Options{})
		for name, text := range value.ForEach {
			server.Env = append(server.Env, config.Pair{Name: name.Str, Value: text.String()})
		}
		return server
	}
	var options mcptest.Options
	if c.In == "result" {
		result := wire.Object("content", `[{"type":"text","text":`+wire.Quote(value.String())+`}]`)
		if value.IsObject() {
			result = wire.Set(result, "structuredContent", value.Raw)
		}
		options.Replies = map[string][]string{wire.CallTool: {`"result":` + result}}
	}
	return Served(t, c.server, mcptest.Handler(options))
}

// holds fails if a text shows a secret or, where it should have all of the value, lacks what is plain.
func (c *secretCase) holds(t *testing.T, where, text string, whole bool) {
	t.Helper()
	// Escapes and quotes differ from place to place.
	bare := strings.NewReplacer(`\`, "", `"`, "", "'", "")
	shows := func(part string) bool {
		return strings.Contains(bare.Replace(text), bare.Replace(wire.Quote(part))) || strings.Contains(text, part)
	}
	for _, secret := range c.Secret {
		if shows(secret) {
			t.Errorf("%s: %s shows %q", c.server, where, secret)
		}
	}
	for _, plain := range c.Plain {
		if whole && !shows(plain) {
			t.Errorf("%s: %s hides %q", c.server, where, plain)
		}
	}
}

func TestEachCaseHidesItsSecretsAndNothingElse(t *testing.T) {
	for _, path := range Must(filepath.Glob("testdata/secrets/*.json"))(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			cases := readSecretCases(t, path)
			b := Open(t, Headless, Unlocked(t))
			for _, c := range cases {
				b.Add(c.definition(t))
				if c.In == "arguments" {
					c.holds(t, "the command before any call", b.History.Command(c.request()), true)
				}
				c.callID = b.Call(c.server, c.request().Name, c.request().Arguments).ID
				b.Pool.Disconnect(b.Ref(c.server))
			}
			b = b.Restart(Headless)
			Check(t, b.FlowFiles.SetFolder(t.TempDir()))
			for _, c := range cases {
				checkSecretCase(b, c)
			}
		})
	}
}

func checkSecretCase(b *Bench, c *secretCase) {
	t := b.T
	call := Must(b.Pool.Call(c.callID))(t)
	stored := call.Arguments
	for _, frame := range Must(b.History.CallFrames(c.callID))(t) {
		stored += "\n" + frame.Body
		if (frame.Kind == wire.Request || frame.Kind == wire.Result) && wire.CheckJSON(frame.Body) != nil {
			t.Errorf("%s is no longer JSON: %s", c.server, frame.Body)
		}
	}
	c.holds(t, "the history", stored, true)
	if c.In != "env" && gjson.ParseBytes(c.Value).Type == gjson.JSON && wire.CheckJSON(TextOf(t, call)) != nil {
		t.Errorf("the text of %s is no longer JSON: %s", c.server, TextOf(t, call))
	}
	if c.In == "arguments" {
		Equal(t, Must(b.History.Replay(t.Context(), c.callID))(t).Request.Arguments, string(c.Value))
	}

	var recording bytes.Buffer
	Must(b.History.Export(t.Context(), &recording, c.server))(t)
	c.holds(t, "the recording", recording.String(), true)

	path := Must(b.FlowEdits.Create(c.server, []flowedit.Edit{{Op: "addCall", CallID: c.callID}, {Op: "expect", Expression: `.text == "something else"`}}))(t)
	c.holds(t, "the flow", b.LoadFlow(path).Text, false)
	state, report := b.RunFlow(path, nil)
	Contains(t, string(state)+report, "failed", "\ngot: ")
	c.holds(t, "the report", report, c.In != "env" && len(c.Value) < 200)
	b.Pool.Disconnect(b.Ref(c.server))
}
