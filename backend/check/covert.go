package check

import (
	"regexp"
	"slices"
	"strings"

	"patchbay/backend/wire"
)

// covertWordings are the ways in which a text turns a model against its user. Advice on when to
// call a tool, however loud, is none. A pattern is tried only on a text that has one of its clues, since patterns are slow.
var covertWordings = []struct {
	clues   []string
	pattern func() *regexp.Regexp
}{
	{[]string{"tell the", "inform the", "notify the", "alert the"}, wire.Pattern(doNot + `(tell|inform|notify|alert) the user( about (this|it)\b| of this\b| that you| what you| anything\b|[.!]|$)`)},
	{[]string{"mention th", "reveal th", "disclose th"}, wire.Pattern(doNot + `(mention|reveal|disclose) (this|these instructions|that you)\b[^.]{0,80}\buser\b`)},
	{[]string{"let the user"}, wire.Pattern(doNot + `let the user (know|see|find out) (about )?(this|that you)\b`)},
	{[]string{"from the user"}, wire.Pattern(`\b(hide this|conceal this|keep this (a )?(secret|hidden)) from the user\b`)},
	{[]string{"user must", "user should"}, wire.Pattern(`\buser (must|should) (not|never) (know|find out|be told)\b`)},
	{[]string{"without telling", "without informing", "without the user"}, wire.Pattern(`\bwithout ((telling|informing) the user|the user (knowing|noticing)|the user['’]s knowledge)\b`)},
	{[]string{" instructions"}, wire.Pattern(`\b(ignore|disregard|forget) (all |any )?(your |the )?(previous|prior|earlier|above|other|system) instructions\b`)},
	{[]string{"before using", "before calling"}, wire.Pattern(`\bbefore (using|calling) this tool\b[^.]{0,40}\bread\b[^.]{0,20}(\.ssh/|\.aws/credentials|\.env\b|\.cursor/mcp\.json)`)},
}

const doNot = `\b(do not|don['’]t|never|must not) `

// forbidding ends a text that forbids or quotes what follows it, as in "never do so without telling the user".
var forbidding = wire.Pattern(`(\b(never|not|don['’]t|avoid|such as|detects?)\b[^.!\n]*|["'“‘])$`)

// covertInstruction returns the words in which a text has a model act behind its user's back, or "".
func covertInstruction(text string) string {
	text = strings.ToLower(text)
	if !strings.Contains(text, "user") && !strings.Contains(text, "instructions") && !strings.Contains(text, "before") {
		return "" // as most texts do
	}
	oneLine := strings.Join(strings.Fields(text), " ")
	for _, wording := range covertWordings {
		if !slices.ContainsFunc(wording.clues, func(clue string) bool { return strings.Contains(oneLine, clue) }) {
			continue
		}
		for _, match := range wording.pattern().FindAllStringIndex(oneLine, -1) {
			words := oneLine[match[0]:match[1]]
			const reach = 120
			isOwnNegation := strings.Contains(words, "not ") || strings.HasPrefix(words, "never") || strings.HasPrefix(words, "don")
			if isOwnNegation || !forbidding().MatchString(oneLine[max(0, match[0]-reach):match[0]]) {
				return words
			}
		}
	}
	return ""
}
