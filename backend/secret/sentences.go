package secret

import (
	"slices"
	"strings"

	"patchbay/backend/wire"
)

// Ways to give a value that have words, or nothing, between it and its name.

var owners = setOf("your the my their")

// inSentence returns the secret that goes with the name between from and to in one of those ways.
func (f *finder) inSentence(from, to int) []Span {
	if !isSpace(byteBefore(f.text, from)) && f.text[from:to] != "Password" {
		return nil
	}
	name := strings.TrimRight(f.text[from:to], ".")
	if name == "password" || name == "Password" {
		if found := f.afterOwner(to); found != nil {
			return found
		}
	}
	n := naming{finder: f, label: name, at: from, kind: certain}
	if name == "password" && isBlank(charAt(f.text, to).is) && f.isInNetrc(from) {
		n.value(skip(f.text, to, isBlank), inAssignment)
		return n.found
	}
	if end := f.endOfChosen(name, to); end > 0 {
		n.take(likely, to+1, end, 1)
		return n.found
	}
	start, value := f.valueBefore(from)
	if value == "" {
		return nil
	}
	n.kind = kindOf(f.qualified(from, from+len(name)))
	if n.kind == pin || n.kind >= usualKey && looksChosen(value) {
		n.take(n.kindIn(inProse), start, start+len(value), 1)
	}
	return n.found
}

// endOfChosen reads "with password X", where X has to be more than a word or a number. It returns zero for anything else.
func (f *finder) endOfChosen(name string, at int) int {
	if name != "password" || charAt(f.text, at).is != ' ' {
		return 0
	}
	n := naming{finder: f}
	end := n.endOfBare(at + 1)
	value := f.text[at+1 : end]
	if len(value) < 8 || !isLetter(value[0]) || !looksChosen(value) || strings.ContainsAny(value, "=:/.") {
		return 0
	}
	return end
}

var (
	upToOwned = wire.Pattern(`^(?: is| was| has been)?(?: generated| set| reset)? for (?:user )?\S+(?:: | is:? )`)
	upToUser  = wire.Pattern(`^(?: details| info)?\**(?::| is| with| as)\** +[^\s\d][^\s,]*`)
	// What a sentence says about a password: an id such as PROJ-12, a standard such as OAuth2, or base64-encoded.
	term = wire.Pattern(`^([A-Z]+-\d+|(?i:sha|base|argon|pbkdf|oauth|saml|aes|utf)-?\d[\w.]{0,3})(-[A-Za-z]+)*$|^[\w-]+-(encoded|encrypted|hashed|based)$`)
)

// afterOwner reads "password for ann is X" and "password is generated for root@localhost: X".
func (f *finder) afterOwner(at int) []Span {
	if !strings.Contains(f.text[at:min(len(f.text), at+longestOpening)], " for ") {
		return nil
	}
	lead := upToOwned().FindString(f.text[at:min(len(f.text), at+longestName)])
	if lead == "" {
		return nil
	}
	return f.chosenAt(at + len(lead))
}

// readLogin reads "Test login: ann / X".
func readLogin(f *finder, _, at int) ([]Span, int) {
	near := f.text[at:min(len(f.text), at+longestName)]
	if !strings.Contains(near, " / ") {
		return nil, at
	}
	lead := upToUser().FindString(near)
	if lead == "" {
		return nil, at
	}
	return f.afterUser(at + len(lead)), at
}

// afterUser returns the password of "ann / X", where the user's name ends at at.
func (f *finder) afterUser(at int) []Span {
	if !strings.HasPrefix(f.text[at:], " / ") {
		return nil
	}
	return f.chosenAt(at + len(" / "))
}

// chosenAt returns the word at at if it has a letter and a digit or a sign, and is no address, time or term.
func (f *finder) chosenAt(at int) []Span {
	near := f.text[:min(len(f.text), at+longestName)]
	if c := charAt(near, at); c.is == '`' || c.is == '\'' {
		at = c.end
	}
	end := skip(near, at, func(b byte) bool { return b > ' ' && b != '\\' && !isQuote(b) })
	if charAt(near, end).is == ' ' { // the sentence goes on
		end = at + len(strings.TrimRight(near[at:end], ".,;)"))
	}
	value := unescape(near[at:end], 1)
	isChosen := slices.ContainsFunc([]byte(value), isLetter) && strings.ContainsAny(strings.TrimSuffix(value, "!"), "0123456789!#$%&*")
	if len(value) < 6 || !isChosen || isFiller(value) || isPlace(value) || term().MatchString(value) || isoDate().MatchString(value) || strings.Contains(value, "[masked:") {
		return nil
	}
	return foundBy(ByProse, f.span("password", at, end))
}

// valueBefore reads "Use X as your new password" and "X is the API key" backwards from the name.
func (f *finder) valueBefore(at int) (from int, value string) {
	const mostWords = 3
	if near := f.text[max(0, at-len("is your one-time temporary ")):at]; !hasOwner(near) {
		return 0, ""
	}
	for range mostWords {
		var word string
		if at, word = f.wordBefore(at); !owners[word] {
			continue
		}
		if at, word = f.wordBefore(at); word != "is" && word != "as" || byteBefore(f.text, at) != ' ' {
			break
		}
		if from, value = f.wordBefore(at); !strings.ContainsAny(value, ",:\\") { // else it is the JSON around the sentence
			return from, value
		}
		break
	}
	return 0, ""
}

// isInNetrc reports whether at follows "machine HOST login NAME", or one of its shorter forms.
func (f *finder) isInNetrc(at int) bool {
	at, last := f.wordBefore(at)
	at, keyword := f.wordBefore(at)
	if keyword != "login" {
		return keyword == "machine" && strings.Contains(last, ".")
	}
	at, host := f.wordBefore(at)
	if host == "default" {
		return byteBefore(f.text, at) != ' '
	}
	_, keyword = f.wordBefore(at)
	return keyword == "machine"
}

// wordBefore returns the last word before at, without its quotes or its stress.
func (f *finder) wordBefore(at int) (from int, word string) {
	reach := max(0, at-longestName)
	isBetween := func(b byte) bool { return isSpace(b) || isQuote(b) || b == '*' }
	for at > reach && isBetween(byteBefore(f.text, at)) {
		at = startOfChar(f.text, at)
	}
	for from = at; from > reach && !isBetween(byteBefore(f.text, from)); {
		from--
	}
	return from, f.text[from:at]
}

// hasOwner spares most names a look backwards: it finds the end of "is" or "as" before one of the owners.
func hasOwner(near string) bool {
	for {
		_, rest, isFound := strings.Cut(near, "s ")
		if !isFound || strings.HasPrefix(rest, "the") || strings.HasPrefix(rest, "your ") || strings.HasPrefix(rest, "my ") {
			return isFound
		}
		near = rest
	}
}
