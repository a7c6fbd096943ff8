package textfile_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/rand"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/quick"

	"patchbay/backend/textfile"
	"patchbay/backend/wire"
)

// One text, "é\r\n", as editors save it.
var encodings = map[string]string{
	"UTF-8":             "\xC3\xA9\r\n",
	"UTF-8 with a mark": "\xEF\xBB\xBF\xC3\xA9\r\n",
	"UTF-16LE":          "\xFF\xFE\xE9\x00\r\x00\n\x00",
	"UTF-16BE":          "\xFE\xFF\x00\xE9\x00\r\x00\n",
}

func seeded() *quick.Config { return &quick.Config{Rand: rand.New(rand.NewSource(1))} }

func TestEachEncodingIsReadAndWrittenBackAsItWas(t *testing.T) {
	for name, saved := range encodings {
		text, err := textfile.Decode(strings.NewReader(saved))
		if text != "é\r\n" || err != nil {
			t.Errorf("%s: read %q, %v", name, text, err)
		}
		if again, err := textfile.EncodeLike([]byte(saved), text); string(again) != saved || err != nil {
			t.Errorf("%s: wrote %q, %v", name, again, err)
		}
	}
}

func TestAnyTextSurvivesEachEncoding(t *testing.T) {
	for name, earlier := range encodings {
		survives := func(text string) bool {
			text = "x" + strings.ReplaceAll(text, "\x00", "") // neither a mark nor a NUL is text
			saved, errSave := textfile.EncodeLike([]byte(earlier), text)
			read, errRead := textfile.Decode(bytes.NewReader(saved))
			return errSave == nil && errRead == nil && read == text
		}
		if err := quick.Check(survives, seeded()); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAnotherEncodingIsRefusedWithTheFilesName(t *testing.T) {
	for name, saved := range map[string]string{"latin-1": "caf\xE9", "utf-16-unmarked": "a\x00b\x00"} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := textfile.Read(path); err == nil || !strings.HasPrefix(err.Error(), path+": not UTF-8") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

var formats = map[string]func(string) (string, error){"JSON": textfile.JSON, "YAML": textfile.YAML, "TOML": textfile.TOML}

func TestFormatsBecomePlainJSONInTheirOrder(t *testing.T) {
	for _, c := range []struct{ format, text, want string }{
		{"JSON", "{ // why\r\n \"b\": [1.0, 9007199254740993,], /* [ */\r\n \"a\": \"//x\",\r\n} // end", `{"b":[1.0,9007199254740993],"a":"//x"}`},
		{"YAML", "b: 1.0 # why\r\na: [010, 2024-01-02, True, ~, '1']\r\n", `{"b":1.0,"a":["010","2024-01-02",true,null,"1"]}`},
		{"YAML", "base: &b {x: 1, y: 2}\nmine: {<<: *b, y: 3}", `{"base":{"x":1,"y":2},"mine":{"y":3,"x":1}}`},
		{"YAML", "# nothing\n", "null"},
		{"TOML", "z = 1 # why\r\n[b]\r\ny = [true,]\r\nx = {q = 1, p = inf}\r\n", `{"z":1,"b":{"y":[true],"x":{"q":1,"p":"+Inf"}}}`},
	} {
		if got, err := formats[c.format](c.text); got != c.want || err != nil {
			t.Errorf("%s %q: got %s, %v", c.format, c.text, got, err)
		}
	}
}

func TestMistakesAreLocated(t *testing.T) {
	for _, c := range []struct{ format, text, want string }{
		{"JSON", "{\n\"a\" 1}", "line 2"},
		{"YAML", "a: 1\na: 2", `line 2: the key "a" is there twice`},
		{"YAML", "é: 1\r\nb: !secret x", "line 2: YAML reads !secret as a tag"},
		{"TOML", "a = 1\nb = ", "line 2"},
	} {
		if _, err := formats[c.format](c.text); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%s %q: %v", c.format, c.text, err)
		}
	}
}

func TestCommentsAndTrailingCommasChangeNoValue(t *testing.T) {
	unchanged := func(value map[string][]string) bool {
		value["last"] = []string{"/* not a comment */", "// nor this,]"}
		indented, _ := json.MarshalIndent(value, "", "\t")
		written := strings.ReplaceAll(string(indented), "\n}", ",\n}")
		plain, err := textfile.JSON(strings.ReplaceAll(written, "\n", " /* { */ // \" [\r\n"))
		var read map[string][]string
		return err == nil && json.Unmarshal([]byte(plain), &read) == nil && reflect.DeepEqual(read, value)
	}
	if err := quick.Check(unchanged, seeded()); err != nil {
		t.Error(err)
	}
}

func TestLimitsHoldExactly(t *testing.T) {
	if _, err := textfile.Bytes(bytes.NewReader(make([]byte, textfile.MaxBytes))); err != nil {
		t.Errorf("at the size limit: %v", err)
	}
	if _, err := textfile.Decode(bytes.NewReader(make([]byte, textfile.MaxBytes+1))); !errors.Is(err, textfile.ErrTooLarge) {
		t.Errorf("past the size limit: %v", err)
	}
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	if _, err := textfile.JSON(nested(wire.MaxDepth)); err != nil {
		t.Errorf("at the depth limit: %v", err)
	}
	for format, text := range map[string]string{"JSON": nested(wire.MaxDepth + 1), "TOML": "a = " + nested(wire.MaxDepth+1), "YAML": "&endless [*endless]"} {
		if _, err := formats[format](text); !errors.Is(err, wire.ErrTooDeep) {
			t.Errorf("%s past the depth limit: %v", format, err)
		}
	}
}
