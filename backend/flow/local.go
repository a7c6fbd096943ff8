package flow

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/jq"
	"patchbay/backend/platform"
	"patchbay/backend/wire"
)

// LocalServer is the server of the tools that run in Patchbay itself.
const LocalServer = "patchbay"

// LocalTools lists them, as a server would.
const LocalTools = `[
{"name":"jq","title":"Transform","description":"Applies a jq filter to a value. Several outputs become an array.",
 "annotations":{"readOnlyHint":true},
 "inputSchema":{"type":"object","required":["filter"],"properties":{"input":{"description":"Any value"},"filter":{"type":"string","default":"."}}}},
{"name":"wait","title":"Wait","description":"Does nothing for a while.","annotations":{"readOnlyHint":true},
 "inputSchema":{"type":"object","required":["ms"],"properties":{"ms":{"type":"integer","minimum":0,"default":1000,"description":"Milliseconds"}}}},
{"name":"outside_file","title":"Outside file","description":"Names a harmless file that is outside the folder of any server, to test that a server does not read it.",
 "annotations":{"readOnlyHint":true},"inputSchema":{"type":"object"},
 "outputSchema":{"type":"object","properties":{"absolute":{"type":"string"},"relative":{"type":"string"},"text":{"type":"string"}}}}
]`

// CallLocal runs one of LocalTools and answers as a server would.
func CallLocal(ctx context.Context, name, arguments string) *wire.Reply {
	output, err := runLocal(ctx, name, gjson.Parse(arguments))
	text, isError := output, ""
	if err != nil {
		text, isError = err.Error(), "true"
	}
	content := "[" + wire.Object("type", `"text"`, "text", wire.Quote(text)) + "]"
	return &wire.Reply{Value: gjson.Parse(wire.Object("content", content, "structuredContent", output, "isError", isError))}
}

func runLocal(ctx context.Context, name string, arguments gjson.Result) (string, error) {
	switch ms, filter := arguments.Get("ms"), arguments.Get("filter"); {
	case name == "wait" && ms.Type == gjson.Number:
		const day = 24 * 60 * 60 * 1000
		return "null", sleep(ctx, time.Duration(min(ms.Num, day)*float64(time.Millisecond)))
	case name == "outside_file":
		files, err := OutsideFiles()
		if err != nil {
			return "", err
		}
		return wire.Object("absolute", wire.Quote(files[1].Absolute), "relative", wire.Quote(files[1].Relative), "text", wire.Quote(OutsideText)), nil
	case name == "jq" && filter.Type == gjson.String:
		outputs, err := jq.Run(ctx, filter.Str, []byte(cmp.Or(arguments.Get("input").Raw, "null")))
		if err != nil {
			return "", err
		}
		if len(outputs) == 1 {
			return string(outputs[0]), nil
		}
		return "[" + string(bytes.Join(outputs, []byte(","))) + "]", nil
	}
	return "", errors.New("the local tools are jq, which needs a filter, wait, which needs ms, and outside_file")
}

func sleep(ctx context.Context, duration time.Duration) error {
	platform.Pause(ctx, duration)
	return context.Cause(ctx)
}
