package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxFileBytes = 16 << 20
	maxNesting   = 1000
)

// readJSON returns the JSON that a flag or an operand holds or names.
func readJSON(ctx context.Context, what, value string, stdin io.Reader) (string, error) {
	if !namesFile(value) {
		return value, checkJSON(what, value)
	}
	return readFile(ctx, what, value, stdin, decodeJSONFile)
}

// readText is readJSON for any bytes. A file's last line ending is no part of them.
func readText(ctx context.Context, what, value string, stdin io.Reader) (string, error) {
	if !namesFile(value) {
		return value, nil
	}
	return readFile(ctx, what, value, stdin, func(file io.Reader) (string, error) {
		data, err := readLimited(file)
		return strings.TrimSuffix(strings.TrimSuffix(string(data), "\n"), "\r"), err
	})
}

func namesFile(value string) bool { return value == "-" || strings.HasPrefix(value, "@") }

func readFile(ctx context.Context, what, value string, stdin io.Reader, decode func(io.Reader) (string, error)) (string, error) {
	read := func() (string, error) {
		path := strings.TrimPrefix(value, "@")
		if path == "-" {
			return decode(stdin)
		}
		file, err := os.Open(path)
		if err != nil {
			return "", err
		}
		defer file.Close()
		return decode(file)
	}
	// A pipe or a terminal may keep us waiting, and Ctrl-C must still work.
	select {
	case got := <-inBackground(read):
		if got.err != nil {
			return "", fmt.Errorf("%s %s: %w", what, value, got.err)
		}
		return got.value, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func readLimited(file io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("larger than the limit of %d MiB", maxFileBytes>>20)
	}
	return data, err
}

// decodeJSONFile accepts JSON as editors save it: with a byte order mark, in
// UTF-16, with comments or trailing commas. It drops those and the white
// space, and keeps every key, string and number as spelled.
func decodeJSONFile(file io.Reader) (string, error) {
	data, err := readLimited(file)
	if err != nil {
		return "", err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	switch {
	case err != nil, !utf8.Valid(data), bytes.IndexByte(data, 0) >= 0:
		return "", errors.New("not UTF-8, nor UTF-16 with a byte order mark; save it as UTF-8")
	case len(bytes.TrimSpace(data)) == 0:
		return "", errors.New("empty; for no arguments write {}")
	case nestsTooDeep(data):
		return "", fmt.Errorf("nested deeper than the limit of %d levels", maxNesting)
	}
	// The newline ends a comment on the last line.
	value, err := hujson.Parse(append(data, '\n'))
	if err != nil {
		return "", errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	value.Minimize()
	return value.String(), nil
}

// nestsTooDeep guards hujson, which recurses without a limit.
func nestsTooDeep(data []byte) bool {
	skipPast := func(from int, end string) int {
		if found := bytes.Index(data[from:], []byte(end)); found >= 0 {
			return from + found + len(end) - 1
		}
		return len(data)
	}
	depth := 0
	for at := 0; at < len(data) && depth <= maxNesting; at++ {
		switch c := data[at]; {
		case c == '"':
			for at++; at < len(data) && data[at] != '"'; at++ {
				if data[at] == '\\' {
					at++
				}
			}
		case bytes.HasPrefix(data[at:], []byte("//")):
			at = skipPast(at+2, "\n")
		case bytes.HasPrefix(data[at:], []byte("/*")):
			at = skipPast(at+2, "*/")
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		}
	}
	return depth > maxNesting
}
