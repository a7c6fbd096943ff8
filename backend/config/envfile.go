package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// godotenv would cut a password at its $, and drop the backslashes of a quoted
// path, so these pass it in private-use characters.
var (
	shieldLiterals  = strings.NewReplacer(`\n`, `\n`, `\"`, `\"`, `\\`, `\\`, `\`, "\uE003", "$", "\uE004", "\r\n", "\n", "\r", "\n")
	restoreLiterals = strings.NewReplacer("\uE003", `\`, "\uE004", "$")
)

// commented matches an entry up to the end of its quoted value, or else of its comment. godotenv would
// take a comment for the value where that is empty, and would cut only at a line's last #.
var commented = wire.Pattern(`(?m)^([^#=\n]+=)(?:([\pZ\t]*(?:"(?:\\.|[^"\\])*"|'[^']*'))|([^\n]*?)[\pZ\t]+#.*)`)

// withEnvFile puts the variables of the server's EnvFile beneath its own.
func (s Server) withEnvFile(read func(path string) (string, error)) (Server, error) {
	if s.EnvFile == "" {
		return s, nil
	}
	variables, err := readVariables(s.EnvFile, read)
	if err != nil {
		return s, err
	}
	pairs := xslices.Map(slices.Sorted(maps.Keys(variables)), func(name string) Pair { return Pair{Name: name, Value: variables[name]} })
	s.Env = overlayPairs(pairs, s.Env, func(a, b string) bool { return a == b })
	return s, nil
}

// withVariablesFile returns a lookup that also knows the server's VariablesFile, which is read only if a reference may need it.
func (s Server) withVariablesFile(lookup func(string) (string, bool), read func(path string) (string, error)) (func(string) (string, bool), error) {
	if s.VariablesFile == "" || len(s.Reads()) == 0 {
		return lookup, nil
	}
	if _, err := os.Stat(s.VariablesFile); errors.Is(err, fs.ErrNotExist) {
		return lookup, nil
	}
	variables, err := readVariables(s.VariablesFile, read)
	return func(name string) (string, bool) {
		if value, inFile := variables[name]; inFile && os.Getenv(name) == "" {
			return value, true
		}
		return lookup(name)
	}, err
}

// FromVariablesFile returns what the server's references take from its VariablesFile, in the order of Reads.
func (s Server) FromVariablesFile(read func(path string) (string, error)) (pairs []Pair, err error) {
	lookup, err := s.withVariablesFile(func(string) (string, bool) { return "", false }, read)
	for _, name := range s.Reads() {
		if value, found := lookup(name); found {
			pairs = append(pairs, Pair{Name: name, Value: value})
		}
	}
	return pairs, err
}

func readVariables(path string, read func(path string) (string, error)) (map[string]string, error) {
	text, err := read(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the environment file: %w", err)
	}
	text = shieldLiterals.Replace(text) + "\n" // or a bad last line would pass
	text = commented().ReplaceAllString(text, "$1$2$3")
	variables, err := godotenv.Unmarshal(text)
	if err != nil { // which quotes the file, secrets and all
		return nil, fmt.Errorf("%s: line %d is not NAME=value, or leaves a quote open", path, badLine(text))
	}
	for name, value := range variables {
		variables[name] = restoreLiterals.Replace(value)
	}
	return variables, nil
}

// badLine returns the line where the first entry that cannot be read starts.
func badLine(text string) int {
	first, start, end, number := 1, 0, 0, 0
	for line := range strings.Lines(text) {
		end, number = end+len(line), number+1
		if number > first && !strings.ContainsAny(line, `"'`) { // it cannot end a quoted value
			continue
		}
		if _, err := godotenv.Unmarshal(text[start:end]); err == nil {
			first, start = number+1, end
		}
	}
	return first
}
