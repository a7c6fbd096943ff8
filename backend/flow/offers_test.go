package flow

import (
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"patchbay/backend/document"
	"patchbay/backend/jq"
	"patchbay/backend/wire"
)

const awkward = `{"id":12345678901234567891,"ratio":1.0,"a b":{"end":[-1E+2,"x\\(y)",null,[]]},"\u00e9\"":true,"":{}}`

func TestEveryRowOffersChecksThatHold(t *testing.T) {
	text := func(s string) string { return `{"type":"text","text":` + wire.Quote(s) + `}` }
	for _, c := range []struct{ name, member, value, path, json, text, want string }{
		{"structured", "result", `{"structuredContent":` + awkward + `}`, "result.structuredContent", awkward, "", `.json.id == 12345678901234567891`},
		{"JSON text", "result", `{"content":[` + text(" \n"+awkward) + `]}`, "result.content.0.text", awkward, "", `.json.ratio == 1.0`},
		{"mirror", "result", `{"content":[` + text(awkward) + `],"structuredContent":` + awkward + `}`, "result.content.0.text", awkward, "", `.json["a b"].end | any(. == null)`},
		{"one of two", "result", `{"content":[` + text("a") + `,` + text(awkward) + `]}`, "result.content.1.text", "null", "", `((.result.content[1].text | fromjson)["a b"].end | length) == 4`},
		{"lines", "result", `{"content":[` + text("one\n two \"2\"") + `]}`, "result.content.0.text", "null", "one\n two \"2\"", `.text | contains("two \"2\"")`},
		{"raw", "result", awkward, "", "null", "", `.result["\u00e9\""] == true`},
		{"raw error", "error", `{"code":-32602}`, "", "null", "", `.error.code == -32602`},
		{"error data", "error", `{"data":` + awkward + `}`, "error.data", "null", "", `.error.data[""] != null`},
	} {
		t.Run(c.name, func(t *testing.T) {
			body := wire.Object("id", "7", c.member, c.value)
			reply := &wire.Reply{Frame: &wire.Frame{Body: body}, Path: c.member, Value: gjson.Parse(c.value), IsError: c.member == "error"}
			if c.path != "" {
				body = gjson.Get(body, c.path).String()
			}
			shown := document.New([]byte(body))
			input := jq.NewInput(func() string { return wire.Object(c.member, c.value, "json", c.json, "text", wire.Quote(c.text)) })
			var offered []string
			for row := range shown.Page(nil, 0, 0).Total {
				for _, check := range ChecksAt(reply, c.path, shown, row, "x").Offers {
					expression, err := jq.Parse(check.Expression)
					if err != nil {
						t.Fatal(check.Expression, err)
					}
					if outputs, err := expression.Eval(t.Context(), input, nil); !slices.Equal(outputs, []string{"true"}) {
						t.Error(check.Expression, outputs, err)
					}
					offered = append(offered, check.Expression)
				}
			}
			if !slices.Contains(offered, c.want) {
				t.Errorf("%s is not among %q", c.want, offered)
			}
		})
	}
}
