package jq

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"unicode/utf8"

	"github.com/itchyny/gojq"

	"patchbay/backend/wire"
)

// decode turns JSON into gojq's values, which take many times its room. Given
// a path of keys and indexes, it leaves out all that is off that path.
func decode(input string, path ...any) (any, error) {
	scanner := wire.NewScanner(input)
	value, err := decodeValue(scanner, path)
	if err != nil {
		return nil, err
	}
	if _, err := scanner.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errors.New("text follows the first value")
	}
	return value, nil
}

func decodeValue(scanner wire.Scanner, path []any) (any, error) {
	switch scanner.PeekKind() {
	case '{':
		object := map[string]any{}
		return object, decodeChildren(scanner, path, '}', func() (string, error) {
			key, err := scanner.Raw()
			if err != nil {
				return "", err
			}
			return textOf(key), nil
		}, func(key string, value any) { object[key] = value })
	case '[':
		array, count := []any{}, 0
		err := decodeChildren(scanner, path, ']', func() (int, error) { count++; return count - 1, nil }, func(index int, value any) {
			array = append(append(array, make([]any, index-len(array))...), value)
		})
		return array, err
	}
	raw, err := scanner.Raw()
	switch {
	case err != nil || raw == "null":
		return nil, err
	case raw[0] == '"':
		return textOf(raw), nil
	case raw == "true" || raw == "false":
		return raw == "true", nil
	}
	return json.Number(raw), nil
}

// decodeChildren reads an object or an array. A path that does not suit it ends
// here, so that jq's error quotes the value as it is.
func decodeChildren[K comparable](scanner wire.Scanner, path []any, end rune, nextKey func() (K, error), add func(K, any)) error {
	var wanted K
	narrowed := false
	if len(path) > 0 {
		wanted, narrowed = path[0].(K)
	}
	if narrowed {
		path = path[1:]
	} else {
		path = nil
	}
	_, err := scanner.ReadToken()
	for err == nil && rune(scanner.PeekKind()) != end {
		key, errKey := nextKey()
		var value any
		if errKey != nil || narrowed && key != wanted {
			err = cmp.Or(errKey, scanner.SkipValue())
		} else if value, err = decodeValue(scanner, path); err == nil {
			add(key, value)
		}
	}
	if err == nil {
		_, err = scanner.ReadToken()
	}
	return err
}

func textOf(literal string) string {
	text := wire.Unquote(literal)
	if !utf8.ValidString(text) {
		return string([]rune(text))
	}
	return text
}

// pathOf returns the keys and indexes that a query starts with, as in
// `.a[0].b[] | f`, provided that nothing else in it sees its input.
func pathOf(query *gojq.Query) (path []any) {
	if query.Op == gojq.OpPipe && len(query.Patterns) == 0 {
		return pathOf(query.Left)
	}
	if query.Term == nil || query.Term.Type != gojq.TermTypeIndex && query.Term.Type != gojq.TermTypeIdentity {
		return nil
	}
	open := false // past a [], any child may be read
	for _, suffix := range append([]*gojq.Suffix{{Index: query.Term.Index}}, query.Term.SuffixList...) {
		if open = open || suffix.Iter; suffix.Index == nil {
			continue
		}
		step, constant := stepOf(suffix.Index)
		if !constant {
			return nil
		}
		if !open {
			path = append(path, step)
		}
	}
	return path
}

func stepOf(index *gojq.Index) (step any, constant bool) {
	if index.Name != "" {
		return index.Name, true
	}
	if index.IsSlice || index.Start == nil {
		return nil, false
	}
	position, err := strconv.ParseUint(index.Start.String(), 10, 31)
	return int(position), err == nil
}
