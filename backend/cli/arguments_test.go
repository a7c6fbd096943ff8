package cli

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"

	utf16 "golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"patchbay/backend/schema"
	"patchbay/backend/textfile"
	"patchbay/backend/wire"
)

func TestFilesAsEditorsSaveThem(t *testing.T) {
	const want = `{"z":1.0,"id":9007199254740993,"a":["é // 🍵","\u00e9"]}`
	const edited = "// order\r\n{\r\n  \"z\": 1.0, /* \" [ */\r\n  \"id\": 9007199254740993,\r\n  \"a\": [\"é // 🍵\", \"\\u00e9\",],\r\n} // end"
	inUTF16 := func(order utf16.Endianness) string {
		text, _ := utf16.UTF16(order, utf16.UseBOM).NewEncoder().String(edited)
		return text
	}
	for name, file := range map[string]string{
		"plain": want, "edited": edited, "BOM": "\ufeff" + edited,
		"UTF-16LE": inUTF16(utf16.LittleEndian), "UTF-16BE": inUTF16(utf16.BigEndian),
	} {
		if got, err := decodeJSONFile(strings.NewReader(file)); err != nil || got != want {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}

func TestBadFilesAreRefusedByCause(t *testing.T) {
	for want, file := range map[string]string{
		"save it as UTF-8": "{\"a\":\"caf\xe9\"}",
		"byte order mark":  "{\x00}\x00",
		"empty":            " \n",
		"line 2":           "{\n'a': 1}",
		"16 MiB":           strings.Repeat(" ", textfile.MaxBytes) + "{}",
		"1,000 levels":     "/* \" */" + strings.Repeat("[", textfile.MaxBytes/2),
	} {
		if _, err := decodeJSONFile(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
}

func TestAssignmentsRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		key := rapid.StringMatching(`[^=]*[^=:]`).Draw(t, "key")
		text := rapid.String().Draw(t, "text")
		shape := schema.Resolve([]byte(wire.Object("properties", wire.Object(key, `{"type":"string"}`))))
		assignments, err := parseAssignments([]string{key + "=" + text})
		if err != nil {
			t.Fatal(err)
		}
		built, err := buildArguments(`{"=":1.0}`, assignments, shape)
		var got map[string]any
		if err != nil || json.Unmarshal([]byte(built), &got) != nil || got[key] != text || !strings.HasPrefix(built, `{"=":1.0,`) {
			t.Fatalf("got %s, %v", built, err)
		}
	})
}

func TestEscapedJSONIsInertAndMeansTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.OneOf(rapid.Rune(), rapid.RuneFrom(nil, unicode.Cc, unicode.Bidi_Control))).Draw(t, "text")
		if line := escapeLine(text); strings.ContainsFunc(line, unicode.IsControl) {
			t.Fatalf("%q has a control character", line)
		}
		var got string
		if err := json.Unmarshal([]byte(escape(wire.Quote(text))), &got); err != nil || got != text {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func TestTextTakesItsTypeFromTheVariantThatTheOtherArgumentsChoose(t *testing.T) {
	shape := schema.Resolve([]byte(`{"oneOf":[
		{"properties":{"by":{"const":"slug"},"key":{"type":"string"}}},
		{"properties":{"by":{"const":"id"},"key":{"type":"integer"}},"additionalProperties":{"type":["boolean","null"]}}]}`))
	for _, c := range []struct{ base, words, want string }{
		{"", "key=7 by=id", `{"key":7,"by":"id"}`},
		{"", "key=7 by=slug", `{"key":"7","by":"slug"}`},
		{"", `by:="id" key=7 draft=null`, `{"by":"id","key":7,"draft":null}`},
		{`{"by":"id"}`, "key=7", `{"by":"id","key":7}`},
		{`{"by":"id"}`, "by=slug key=7", `{"by":"slug","key":"7"}`},
		{"", "key=7", `{"key":"7"}`},
	} {
		assignments, err := parseAssignments(strings.Fields(c.words))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := buildArguments(c.base, assignments, shape); err != nil || got != c.want {
			t.Errorf("%s %s: got %s, %v; want %s", c.base, c.words, got, err, c.want)
		}
	}
}

func TestDotsNest(t *testing.T) {
	shape := schema.Resolve([]byte(`{"properties":{
		"issue":{"properties":{"title":{"type":"string"},"votes":{"type":"integer"},"parent":{"$ref":"#/properties/issue"}}},
		"issue.id":{"type":"integer"},
		"k8s.io":{"properties":{"ready":{"type":"boolean"}}},
		"name":{"type":"string"},
		"labels":{"additionalProperties":{"type":"string"}},
		"items":{"type":"array","items":{"properties":{"count":{"type":"integer"}}}},
		"ref":{"oneOf":[{"properties":{"by":{"const":"slug"},"key":{"type":"string"}}},{"properties":{"by":{"const":"id"},"key":{"type":"integer"}}}]}}}`))
	for _, c := range []struct{ base, words, want string }{
		{"", "issue.title=7 name=x issue.votes=7", `{"issue":{"title":"7","votes":7},"name":"x"}`},
		{"", "issue.parent.parent.votes=1.0 issue.title:=null", `{"issue":{"parent":{"parent":{"votes":1.0}},"title":null}}`},
		{"", "issue.id=7 k8s.io.ready=true", `{"issue.id":7,"k8s.io":{"ready":true}}`},
		{"", "labels.app.example.com/tier=1", `{"labels":{"app.example.com/tier":"1"}}`},
		{"", "name.first=x .a=1 b.=2 c..d=3", `{"name.first":"x",".a":"1","b.":"2","c..d":"3"}`},
		{"", "free.a.b=1", `{"free":{"a":{"b":"1"}}}`},
		{`{"free.a":0}`, "free.a:=1", `{"free.a":1}`},
		{`{"issue":{"votes":1.0,"title":"a"}}`, "issue.title=b", `{"issue":{"votes":1.0,"title":"b"}}`},
		{"", `issue.votes=2 issue:={"title":"a"}`, `{"issue":{"title":"a","votes":2}}`},
		{"", "items.1.count=2 items.0.count=1", `{"items":[{"count":1},{"count":2}]}`},
		{`{"items":[{"a":1},{}]}`, "items.0.count=1", `{"items":[{"a":1,"count":1},{}]}`},
		{"", "ref.key=7 ref.by=id", `{"ref":{"key":7,"by":"id"}}`},
		{"", "issue.parent.votes=many", `issue.parent.votes takes an integer, not "many"; use issue.parent.votes:=json to send any JSON value`},
		{`{"issue":5}`, "issue.title=x", "issue.title cannot be set, since issue is 5"},
		{"", "items.9.count=1", "items is a list, whose items are numbered from 0, and items.0 is missing"},
		{"", "items.count=1", "items is a list, whose items are numbered from 0, and items.0 is missing"},
	} {
		assignments, err := parseAssignments(strings.Fields(c.words))
		if err != nil {
			t.Fatal(err)
		}
		got, err := buildArguments(c.base, assignments, shape)
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%s %s: got %s, want %s", c.base, c.words, got, c.want)
		}
	}
}
