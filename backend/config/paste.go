package config

import (
	"errors"
	"strings"

	"patchbay/backend/wire"
)

var (
	anyURL = wire.Pattern(`^[A-Za-z][A-Za-z0-9+.-]*://\S*$`)
	// An address with no scheme needs a port, unless its host could be no folder's name.
	nearAddress = wire.Pattern(`(?i)^(([\w-]+\.)*localhost\.?|\d+(\.\d+){3}|\[[\da-f:.]+\])(:\d+([/?]\S*)?|/\S*)$`)
	farAddress  = wire.Pattern(`^([\w-]+\.)+[A-Za-z]+\.?:\d+([/?]\S*)?$`)
	plainWord   = wire.Pattern(`^[\w@%+=:,./-]+$`)
)

// ParseTarget reads a URL, or a command line as a shell would split it.
// Leading NAME=value words become the environment, and $NAME a reference.
func ParseTarget(text string) (Server, error) {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\uFEFF"))
	if address := WithScheme(text); anyURL().MatchString(address) {
		return Server{Transport: GuessTransport(address), URL: address}.Clone(), nil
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

// WithScheme makes a URL of an address such as 127.0.0.1:8080/mcp, and leaves any other text alone.
func WithScheme(text string) string {
	switch {
	case nearAddress().MatchString(text):
		return "http://" + text
	case farAddress().MatchString(text):
		return "https://" + text
	}
	return text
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
