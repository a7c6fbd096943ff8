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
	// between is what separates words, in a line or in a list of them.
	between  = `(?: |\\*",\s*\\*")`
	anyQuote = `(?:'|\\*")?`
)

var commands = []command{
	{"curl", wire.Pattern(sameCommand + between + `(?:-u|--user)(?:=|` + between + `)?` + anyQuote + `[^\s:"'\\]+:`)},
	{"mysql", wire.Pattern(sameCommand + between + `-p`)},
	{"mariadb", wire.Pattern(sameCommand + between + `-p`)},
	{"mongosh", wire.Pattern(sameCommand + between + `-p` + between)},
	{"sshpass", wire.Pattern(sameCommand + between + `-p` + between + `?`)},
	{"docker login ", wire.Pattern(sameCommand + between + `-p` + between)},
	{"redis-cli", wire.Pattern(sameCommand + between + `-a` + between)},
	{"secret set ", wire.Pattern(sameCommand + between + `(?:-b|--body|--value)(?:=|` + between + `)`)},
	{"htpasswd ", wire.Pattern(`^htpasswd (?:-\w*(?:n\w*b|b\w*n)\w*|-\w*b\w* [^\s-]\S*) [^\s-]\S* `)},
	{"IDENTIFIED ", wire.Pattern(`^IDENTIFIED (?:WITH \w+ )?BY `)},
}

func (c command) read(f *finder, from, at int) ([]Span, int) {
	line := c.lineAt(f.text, from)
	if !strings.Contains(line, " -") && !strings.Contains(line, `"-`) && !strings.Contains(line, " BY ") {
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
	return foundBy(ByForm, n.found), at
}

// lineAt returns the text in which to look for the password. It ends soon after the
// command's name comes again: that is read in its turn, or is part of a user's name.
func (c command) lineAt(text string, from int) string {
	const reach, restOfUser = 400, 32
	line := text[from:min(len(text), from+reach)]
	for at := len(c.name); ; at += len(c.name) {
		next := strings.Index(line[at:], c.name)
		if next < 0 {
			return line
		}
		at += next
		if mayStartFormat(text, from+at) {
			return line[:min(len(line), at+len(c.name)+restOfUser)]
		}
	}
}

var (
	upToPiped = wire.Pattern(`^(?:-[ne]+ |` + anyQuote + `%s(?:\\+n)?` + anyQuote + ` )?`)
	// takesPiped matches a pipe to a program that reads a credential from it.
	takesPiped = wire.Pattern(`^ ?\| ?(?:sudo -S|(?:sudo )?(chpasswd)|[\w ./:@=-]*?(?:passwd --stdin|--password-stdin|--with-token|secrets? (?:set|put|create) ))`)
)

// readPiped finds what echo or printf hands to such a program.
func readPiped(f *finder, _, at int) ([]Span, int) {
	const reach = 400
	near := f.text[:min(len(f.text), at+reach)]
	if !strings.Contains(near[at:], "|") {
		return nil, at
	}
	start := at + len(upToPiped().FindString(near[at:]))
	from, to := start, skip(near, start, func(b byte) bool { return b > ' ' && b != '|' && !isQuote(b) })
	after, first := to, charAt(near, start)
	if isQuote(first.is) {
		from, to, after = quoted(near, start)
	}
	program := takesPiped().FindStringSubmatch(near[after:])
	if program == nil {
		return nil, at
	}
	if program[1] != "" { // which reads user:password
		from += strings.IndexByte(near[from:to], ':') + 1
	}
	n := naming{finder: f, label: "password", at: -1}
	n.take(certain, from, to, first.level)
	return foundBy(ByForm, n.found), at
}
