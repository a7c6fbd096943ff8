package config

import (
	"errors"
	"strings"

	"patchbay/backend/wire"
)

var (
	anyURL    = wire.Pattern(`^[A-Za-z][A-Za-z0-9+.-]*://\S*$`)
	plainWord = wire.Pattern(`^[\w@%+=:,./-]+$`)
)

// ParseTarget reads a URL, or a command line as a shell would split it.
// Leading NAME=value words become the environment, and $NAME a reference.
func ParseTarget(text string) (Server, error) {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\uFEFF"))
	if anyURL().MatchString(text) {
		return Server{Transport: GuessTransport(text), URL: text}.Clone(), nil
	}
	commands, err := SplitCommands(text)
	switch {
	case err != nil:
		return Server{}, err
	case len(commands) > 1:
		return Server{}, errNotPlain
	case len(commands) == 0 || commands[0].Command == "":
		return Server{}, errors.New("give a command or a URL")
	}
	return commands[0], nil
}

// GuessTransport says which transport to try first for a URL.
func GuessTransport(address string) Transport {
	if path, _, _ := strings.Cut(address, "?"); strings.HasSuffix(strings.TrimSuffix(path, "/"), "/sse") {
		return SSE
	}
	return HTTP
}

// JoinWords quotes words so that a POSIX shell reads them back as they are.
func JoinWords(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if !plainWord().MatchString(word) || (i == 0 && strings.Contains(word, "=")) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
