package recording

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"patchbay/backend/wire"
)

func TestFramesSurviveByteForByte(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		body := rapid.OneOf(rapid.String(), rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) })).Draw(t, "body")
		var file bytes.Buffer
		writer, _ := NewWriter(&file)
		call := wire.Call{ID: 7, Server: "s", Method: "ping", Outcome: wire.OK, StartedAt: time.Unix(1, 0)}
		if err := writer.Call(&Call{Call: call, Frames: []*wire.Frame{wire.Text(wire.In, wire.Stray, body)}}); err != nil {
			t.Fatal(err)
		}
		got, err := read("f", &file, largestFile)
		if err != nil || got.Calls[0].Frames[0].Body != body {
			t.Fatalf("got %+v, %v", got, err)
		}
	})
}

func TestABadFileGetsItsLineAndCause(t *testing.T) {
	const header = `{"type":"recording","version":1}` + "\n"
	const call = `{"type":"call","id":1,"server":"s","method":"ping","outcome":"ok","startedAt":"2026-01-01T00:00:00Z"}` + "\n"
	for _, test := range [][2]string{
		{"", "f:1: this is not a recording"},
		{`{"type":"recording","version":2}`, "f:1: the recording has version 2"},
		{header + call[:40], "f:2: the line is broken or cut short"},
		{header + `{"type":"call","id":"1"}`, `f:2: "id" cannot be a JSON string`},
		{header + `{"type":"call","startedAt":"2026-03-04 15:00"}`, `f:2: the time "2026-03-04 15:00" is not RFC 3339`},
		{header + strings.Replace(call, `"ping"`, `"tools/call","name":"t"`, 1), "f:3: the file is cut short"},
		{header + call + "\n" + call, "f:4: there is already a call 1"},
		{header + strings.Replace(call, `"ok"`, `"running"`, 1), `f:2: the outcome "running"`},
		{header + `{"type":"frame","kind":"note","call":3}`, "f:2: no call 3"},
		{header + call + `{"type":"frame","kind":"result","call":1,"body":"{}","reply":"@this"}`, "f:3: the body has no reply"},
		{header + call + strings.Repeat(" ", 1024), "f:3: the file is larger than the limit of 1.0 KiB"},
	} {
		if _, err := read("f", strings.NewReader(test[0]), 1024); err == nil || !strings.HasPrefix(err.Error(), test[1]) {
			t.Errorf("got %v, want %s", err, test[1])
		}
	}
}
