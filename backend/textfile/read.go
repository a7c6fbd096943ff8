// Package textfile reads files as people save them, and turns JSON with
// comments, YAML and TOML into plain JSON with keys in order and numbers as spelled.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes is the limit on a file that a user gives.
const MaxBytes = 16 << 20

// ErrTooLarge refuses a file past MaxBytes.
var ErrTooLarge = fmt.Errorf("larger than the limit of %d MiB", MaxBytes>>20)

// Read returns the text of a file. See Decode.
func Read(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := Decode(file)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

// Bytes reads up to MaxBytes, as they are.
func Bytes(source io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(source, MaxBytes+1))
	if len(data) > MaxBytes {
		return nil, ErrTooLarge
	}
	return data, err
}

// Decode reads UTF-8, or UTF-16 with a byte order mark, and drops the mark.
func Decode(source io.Reader) (string, error) {
	data, err := Bytes(source)
	if err != nil {
		return "", err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return "", errors.New("not UTF-8, nor UTF-16 with a byte order mark; save it as UTF-8")
	}
	return string(data), nil
}

// EncodeLike returns text in the encoding of a file's earlier content, with
// its byte order mark.
func EncodeLike(earlier []byte, text string) ([]byte, error) {
	for mark, format := range map[string]encoding.Encoding{
		"\xEF\xBB\xBF": unicode.UTF8BOM,
		"\xFF\xFE":     unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"\xFE\xFF":     unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		if bytes.HasPrefix(earlier, []byte(mark)) {
			return format.NewEncoder().Bytes([]byte(text))
		}
	}
	return []byte(text), nil
}
