package secret

import "strings"

// Two ways to give a value that have no sign between it and its name.

var owners = setOf("your the my their")

// inSentence returns the secret that goes with the name between from and to in one of those ways.
func (f *finder) inSentence(from, to int) []Span {
	if !isSpace(byteBefore(f.text, from)) {
		return nil
	}
	name := strings.TrimRight(f.text[from:to], ".")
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

// valueBefore reads "Use X as your new password" and "X is the API key" backwards from the name.
func (f *finder) valueBefore(at int) (from int, value string) {
	const mostWords = 3
	if near := f.text[max(0, at-len("is your one-time temporary ")):at]; !strings.Contains(near, "s the") && !strings.Contains(near, "s your ") && !strings.Contains(near, "s my ") {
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
