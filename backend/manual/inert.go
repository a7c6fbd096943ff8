package manual

import (
	"strings"
	"unicode"

	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// The functions here write any text as Markdown that shows that text, and does nothing else.

var (
	// GitHub makes a link, a mention or an emoji of such a word whatever is escaped in it, but not in code.
	liveWord = wire.Pattern(`(?i)://|www\.|@|#\d|:[\w+-]+:`)
	// These mean something only at the start of a line.
	blockStart = wire.Pattern(`^(\d+)([.)])( |$)|^()([-+=:#>])()`)
	blankLine  = wire.Pattern(`\n\s*\n`)
	backticks  = wire.Pattern("`+")
)

// paragraphs keeps the text's lines and blank lines.
func paragraphs(text string) string {
	return strings.Join(xslices.Map(blankLine().Split(strings.TrimSpace(text), -1), func(paragraph string) string {
		broken := strings.Join(xslices.Map(strings.Split(paragraph, "\n"), line), "\\\n")
		return strings.ReplaceAll(broken, "\\\\\n", "\\ \\\n") // not every parser finds a break right after a backslash
	}), "\n\n")
}

// line is for text that starts a line.
func line(text string) string {
	return blockStart().ReplaceAllString(phrase(text), `$1$4\$2$5$3`)
}

// phrase is for text within a line or a table's cell.
func phrase(text string) string {
	return strings.Join(xslices.Map(strings.Fields(text), func(word string) string {
		if strings.ContainsAny(word, ":.@#") && liveWord().MatchString(word) {
			return code(word)
		}
		return escapeWord(oneLine(word))
	}), " ")
}

func escapeWord(word string) string {
	var escaped strings.Builder
	runes := []rune(word)
	isLetter := func(at int) bool {
		return at >= 0 && at < len(runes) && (unicode.IsLetter(runes[at]) || unicode.IsDigit(runes[at]))
	}
	for at, r := range runes {
		// Between letters, as in snake_case, an underscore is no emphasis.
		if strings.ContainsRune("\\`*[]<&|~$#{", r) || r == '_' && (!isLetter(at-1) || !isLetter(at+1)) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

// code leaves each | outside its spans: parsers disagree on what escapes one inside a span in a table.
func code(text string) string {
	return strings.Join(xslices.Map(strings.Split(oneLine(text), "|"), span), `\|`)
}

func span(text string) string {
	inner := strings.TrimSpace(text)
	if inner == "" {
		return text
	}
	before, after, _ := strings.Cut(text, inner)
	ticks := ticksAround(inner, 1)
	if len(ticks) > 1 {
		inner = " " + inner + " "
	}
	return before + ticks + inner + ticks + after
}

func fence(language, text string) string {
	ticks := ticksAround(text, 3)
	return ticks + language + "\n" + wire.Escape(strings.TrimSpace(text), "\n") + "\n" + ticks
}

func ticksAround(text string, least int) string {
	for _, run := range backticks().FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}
