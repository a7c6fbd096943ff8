package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/joho/godotenv"
)

// godotenv would cut a password at its $, and drop the backslashes of a quoted
// path, so these pass it in private-use characters.
var (
	shieldLiterals  = strings.NewReplacer(`\n`, `\n`, `\"`, `\"`, `\\`, `\\`, `\`, "\uE003", "$", "\uE004", "\r\n", "\n", "\r", "\n")
	restoreLiterals = strings.NewReplacer("\uE003", `\`, "\uE004", "$")
)

// withEnvFile puts the variables of the server's EnvFile beneath its own.
func (s Server) withEnvFile(read func(path string) (string, error)) (Server, error) {
	if s.EnvFile == "" {
		return s, nil
	}
	text, err := read(s.EnvFile)
	if err != nil {
		return s, fmt.Errorf("cannot read the environment file: %w", err)
	}
	variables, err := godotenv.Unmarshal(shieldLiterals.Replace(text))
	if err != nil { // which quotes the file, secrets and all
		return s, fmt.Errorf("%s is not a list of NAME=value lines", s.EnvFile)
	}
	var pairs []Pair
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		pairs = append(pairs, Pair{Name: name, Value: restoreLiterals.Replace(variables[name])})
	}
	s.Env = overlayPairs(pairs, s.Env, func(a, b string) bool { return a == b })
	return s, nil
}
