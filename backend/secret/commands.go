package secret

import (
	"regexp"
	"strings"

	"patchbay/backend/wire"
)

// command is a program or a statement that takes a password without naming it.
type command struct {
	name string
	// upTo matches from the name to the password.
	upTo func() *regexp.Regexp
}

const (
	sameCommand = `^(?:[^\n|;&\\]|\\+[^n\\])*?`
	anyQuote    = `(?:'|\\*")?`
)

var commands = []command{
	{"curl ", wire.Pattern(sameCommand + ` (?:-u|--user)[ =]?` + anyQuote + `[^\s:"'\\]+:`)},
	{"mysql", wire.Pattern(sameCommand + ` -p`)},
	{"mariadb", wire.Pattern(sameCommand + ` -p`)},
	{"mongosh ", wire.Pattern(sameCommand + ` -p `)},
	{"sshpass ", wire.Pattern(sameCommand + ` -p ?`)},
	{"docker login ", wire.Pattern(sameCommand + ` -p `)},
	{"redis-cli ", wire.Pattern(sameCommand + ` -a `)},
	{"IDENTIFIED ", wire.Pattern(`^IDENTIFIED (?:WITH \w+ )?BY `)},
}

func (c command) read(f finder, from, at int) ([]Span, int) {
	const reach = 400
	line := f.text[from:min(len(f.text), from+reach)]
	if !strings.Contains(line, " -") && !strings.Contains(line, " BY ") {
		return nil, at
	}
	start := c.upTo().FindString(line)
	if start == "" {
		return nil, at
	}
	n := &naming{finder: f, label: "password", kind: certain}
	n.value(from+len(start), inAssignment)
	// -p is also how docker publishes a port.
	if len(n.found) > 0 && all(n.found[0].Value, func(b byte) bool { return isDigit(b) || b == ':' }) && strings.Contains(n.found[0].Value, ":") {
		return nil, at
	}
	return n.found, at
}
