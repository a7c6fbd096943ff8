package schema

import (
	"bytes"
	"errors"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

const maxNesting = 1000

var errTooDeep = errors.New("nested more than 1,000 levels deep")

// value is parsed JSON that keeps key order and each literal's spelling.
// Its methods accept nil, which stands for an absent keyword.
type value struct {
	id      int // its offset, which is unique within the document
	kind    jsontext.Kind
	raw     []byte
	text    string
	keys    []string
	members map[string]*value
	items   []*value
}

func parse(raw []byte) (*value, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(raw), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return readValue(decoder, raw)
}

func readValue(decoder *jsontext.Decoder, raw []byte) (*value, error) {
	if decoder.StackDepth() > maxNesting {
		return nil, errTooDeep
	}
	start := int(decoder.InputOffset())
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	v := &value{id: int(decoder.InputOffset()), kind: token.Kind()}
	switch v.kind {
	case '"':
		v.text = token.String()
	case '{', '[':
		if err := v.readChildren(decoder, raw); err != nil {
			return nil, err
		}
	}
	v.raw = bytes.TrimLeft(raw[start:decoder.InputOffset()], ",: \t\r\n")
	return v, nil
}

func (v *value) readChildren(decoder *jsontext.Decoder, raw []byte) error {
	if v.kind == '{' {
		v.members = map[string]*value{}
	}
	for decoder.PeekKind() != '}' && decoder.PeekKind() != ']' {
		child, err := readValue(decoder, raw)
		if err != nil {
			return err
		}
		if v.kind == '[' {
			v.items = append(v.items, child)
			continue
		}
		if v.members[child.text] == nil {
			v.keys = append(v.keys, child.text)
		}
		if v.members[child.text], err = readValue(decoder, raw); err != nil {
			return err
		}
	}
	_, err := decoder.ReadToken()
	return err
}

func (v *value) is(kind jsontext.Kind) bool { return v != nil && v.kind == kind }

func (v *value) get(key string) *value {
	if v == nil {
		return nil
	}
	return v.members[key]
}

func (v *value) str() string {
	if v == nil {
		return ""
	}
	return v.text
}

func (v *value) names() []string {
	if v == nil {
		return nil
	}
	return v.keys
}

func (v *value) list() []*value {
	if v == nil {
		return nil
	}
	return v.items
}

// literal returns the value as compact JSON text, or "" when it is absent.
func (v *value) literal() string {
	if v == nil {
		return ""
	}
	compact := jsontext.Value(bytes.Clone(v.raw))
	if compact.Compact() != nil {
		return string(v.raw)
	}
	return string(compact)
}

// at follows a JSON Pointer.
func (v *value) at(pointer string) *value {
	for token := range jsontext.Pointer(pointer).Tokens() {
		if index, err := strconv.Atoi(token); err == nil && index >= 0 && index < len(v.list()) {
			v = v.items[index]
		} else {
			v = v.get(token)
		}
	}
	return v
}

func pointerTo(tokens ...string) string {
	var pointer strings.Builder
	for _, token := range tokens {
		pointer.WriteString(string(jsontext.Pointer("").AppendToken(token)))
	}
	return pointer.String()
}

// quote returns text as a JSON string, escaping only what JSON requires.
func quote(text string) []byte {
	quoted, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 is replaced, which is all that can be done
	return quoted
}
