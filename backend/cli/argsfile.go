package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"patchbay/backend/textfile"
)

// readJSON returns the JSON that a flag or an operand holds or names.
func readJSON(ctx context.Context, what, value string, stdin io.Reader) (string, error) {
	if !namesFile(value) {
		return value, checkJSON(what, value)
	}
	return readNamed(ctx, what, value, stdin, decodeJSONFile)
}

// readText is readJSON for any bytes. A file's last line ending is no part of them.
func readText(ctx context.Context, what, value string, stdin io.Reader) (string, error) {
	if !namesFile(value) {
		return value, nil
	}
	return readNamed(ctx, what, value, stdin, func(file io.Reader) (string, error) {
		data, err := textfile.Bytes(file)
		return strings.TrimSuffix(strings.TrimSuffix(string(data), "\n"), "\r"), err
	})
}

func namesFile(value string) bool { return value == "-" || strings.HasPrefix(value, "@") }

func readNamed(ctx context.Context, what, value string, stdin io.Reader, decode func(io.Reader) (string, error)) (string, error) {
	text, err := readFile(ctx, strings.TrimPrefix(value, "@"), stdin, decode)
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", what, value, err)
	}
	return text, nil
}

// readFile takes - for standard input. Its caller names the file in an error.
func readFile(ctx context.Context, path string, stdin io.Reader, decode func(io.Reader) (string, error)) (string, error) {
	read := func() (string, error) {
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
		if named, ok := errors.AsType[*fs.PathError](got.err); ok {
			return "", named.Err
		}
		return got.value, got.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func decodeJSONFile(file io.Reader) (string, error) {
	text, err := textfile.Decode(file)
	if err != nil {
		return "", err
	}
	if strings.TrimSpace(text) == "" {
		return "", errors.New("empty; for no arguments write {}")
	}
	return textfile.JSON(text)
}
