package schema

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

const order = `{"required":["id"],"properties":{
	"id":{"type":"integer"},"price":{"type":["number","null"],"default":1.0},"note":{"type":["string","null"]},
	"rush":{"type":"boolean","default":false},"tags":{"items":{"type":"string"}},"size":{"enum":["s","m"]},"level":{"enum":[1,2]},
	"ref":{"type":["integer","string"]},"pin":{"type":"string","format":"password"},
	"logins":{"items":{"properties":{"user":{"type":"string"},"key":{"type":"string","writeOnly":true}}}}}}`

func TestPorts(t *testing.T) {
	want := []Port{{"id", "integer", true}, {"price", "number", false}, {"note", "string", false}, {"rush", "boolean", false}, {"tags", "string[]", false}}
	if got := Resolve([]byte(order)).Ports()[:5]; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	union := `{"oneOf":[{"type":"object","required":["by","id"]},{"type":"object","required":["by","slug"]}]}`
	want = []Port{{"by", "any", true}, {"id", "any", false}, {"slug", "any", false}}
	if got := Resolve([]byte(union)).Ports(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDefaults(t *testing.T) {
	if got := string(Resolve([]byte(order)).Defaults()); got != `{"price":1.0,"rush":false}` {
		t.Errorf("got %s", got)
	}
}

func TestPasswords(t *testing.T) {
	got := Resolve([]byte(order)).Passwords([]byte(`{"note":"open","pin":"a\"b","logins":[{"user":"u"},{"user":"v","key":"k"}]}`))
	if want := map[string]string{"pin": `a"b`, "logins.1.key": "k"}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLiteral(t *testing.T) {
	shape := Resolve([]byte(order))
	for argument, want := range map[string]string{
		`id=9007199254740993`: `9007199254740993`, `price=1.0`: `1.0`, `price=null`: `null`, `note=null`: `"null"`,
		`note=<é>`: `"<é>"`, `rush=true`: `true`, `tags=["a"]`: `["a"]`, `size=m`: `"m"`, `size=xl`: `"xl"`,
		`level=2`: `2`, `level=2.0`: `2.0`, `level=3`: `3`, `ref=42`: `"42"`, `unknown=1`: `"1"`,
	} {
		key, text, _ := strings.Cut(argument, "=")
		if got, err := shape.Root().Literal(key, text); err != nil || string(got) != want {
			t.Errorf("%s gave %s, %v; want %s", argument, got, err, want)
		}
	}
	for _, argument := range []string{"id=1.5", "id=007", "id=", "id=null", "price=NaN", "rush=yes", "tags=a", "level=high"} {
		key, text, _ := strings.Cut(argument, "=")
		if got, err := shape.Root().Literal(key, text); err == nil || !strings.Contains(err.Error(), key+":=json") {
			t.Errorf("%s gave %s, %v; want an error that points to :=", argument, got, err)
		}
	}
}
