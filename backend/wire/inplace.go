package wire

import (
	"bytes"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// Scanner walks JSON without copying it. gjson decodes each string that it
// passes, and holds a long one twice to do so.
type Scanner struct {
	*jsontext.Decoder
	text string
}

// lenient lets pass what servers do send: repeated keys and invalid UTF-8.
var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// NewScanner is as lenient as CheckJSON.
func NewScanner(text string) Scanner {
	// The decoder reads a bytes.Buffer in place.
	return Scanner{jsontext.NewDecoder(bytes.NewBuffer(BytesOf(text)), lenient...), text}
}

// BytesOf spares a copy for a reader that never writes.
func BytesOf(text string) []byte {
	return unsafe.Slice(unsafe.StringData(text), len(text)) //nolint:gosec // see above
}

// Raw returns the next key or value as it is written.
func (s Scanner) Raw() (string, error) {
	value, err := s.ReadValue()
	end := int(s.InputOffset())
	return s.text[end-len(value) : end], err
}

// Unquote returns the text of a valid JSON string, copied once at most. Bytes
// that are not UTF-8 stay as they are.
func Unquote(literal string) string {
	if !strings.Contains(literal, `\`) {
		return literal[1 : len(literal)-1]
	}
	if !utf8.ValidString(literal) {
		return gjson.Parse(literal).Str
	}
	// Its one error, half a surrogate pair, comes with U+FFFD in its place.
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(literal)), literal)
	return unsafe.String(unsafe.SliceData(text), len(text)) //nolint:gosec // nothing else holds text
}

// membersOf is gjson's Map for an object that may hold a long string.
func membersOf(object gjson.Result) map[string]gjson.Result {
	const long = 64 << 10
	if len(object.Raw) < long || !object.IsObject() {
		return object.Map()
	}
	found := map[string]gjson.Result{}
	scanner := NewScanner(object.Raw)
	_, _ = scanner.ReadToken() // the brace
	for scanner.PeekKind() != '}' {
		key, errKey := scanner.Raw()
		raw, errValue := scanner.Raw()
		if errKey != nil || errValue != nil { // masking may have left it invalid
			return object.Map()
		}
		if _, repeated := found[Unquote(key)]; repeated {
			continue
		}
		if raw[0] == '"' {
			found[Unquote(key)] = gjson.Result{Type: gjson.String, Raw: raw, Str: Unquote(raw)}
		} else {
			found[Unquote(key)] = gjson.Parse(raw)
		}
	}
	return found
}
