package check

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/tidwall/gjson"

	"patchbay/backend/tokens"
	"patchbay/backend/wire"
)

const (
	// What Claude Code takes, the most of the hosts whose limits are known.
	mostResultCharacters = 50_000
	mostResultTokens     = 25_000
	// mostRead bounds the work on a large result, in bytes of JSON. No such host passes on as much.
	mostRead = 320 << 10
)

// Result checks what a model would read of a reply. mask
// puts masks in place of secrets. Its time does not grow with the reply's text.
func Result(tool string, reply *wire.Reply, mask func(string) string) (findings []Finding) {
	add := func(rule, message string) { findings = append(findings, Found(rule, AboutResult, tool, message)) }
	content, structured := cmp.Or(reply.Member("content").Raw, reply.Member("contents").Raw, reply.Member("messages").Raw), reply.Member("structuredContent").Raw
	if reply.IsError {
		content, structured = "", reply.Value.Raw
	}
	content, contentSize := withoutBinary(content)
	read := content + "\n" + structured[:min(len(structured), mostRead)]
	if labels := credentialsIn(mask(read)); labels != nil {
		add(ResultCredential, "The result has what looks like a credential: "+few(labels, ", ")+".")
	}
	if language := stackTraceIn(read); language != "" {
		add(ResultStackTrace, "The result has a "+language+" stack trace.")
	}
	if limit := limitPassed(content, structured, contentSize); limit != "" {
		add(resultTooLarge, "The result has over "+limit+", which is more than hosts pass to a model.")
	}
	return findings
}

// withoutBinary empties the base64 strings of a result's content, and cuts it at mostRead.
// size is that of what is kept and what is cut.
func withoutBinary(content string) (kept string, size int) {
	var text strings.Builder
	for text.Len() < mostRead {
		end := endOfBinaryKey(content[:min(len(content), mostRead)])
		if end < 0 {
			break
		}
		text.WriteString(content[:end])
		content = content[end:]
		afterColon, isKey := strings.CutPrefix(strings.TrimSpace(content), ":")
		if value, isString := strings.CutPrefix(strings.TrimSpace(afterColon), `"`); isKey && isString {
			_, content, _ = strings.Cut(value, `"`)
			text.WriteString(`:""`)
		}
	}
	size = text.Len() + len(content)
	text.WriteString(content[:min(len(content), max(0, mostRead-text.Len()))])
	return text.String(), size
}

// endOfBinaryKey finds the first "data" or "blob", or gives -1. Inside a text their quotes would be escaped.
func endOfBinaryKey(content string) int {
	const length = len(`"data"`)
	for at := 0; at+length <= len(content); at++ {
		if content[at] != '"' {
			continue
		}
		if key := content[at : at+length]; key == `"data"` || key == `"blob"` {
			return at + length
		}
	}
	return -1
}

func textOf(content string) string {
	var text strings.Builder
	for _, block := range wire.Blocks(gjson.Parse(wire.Object("content", content))) {
		text.WriteString(block.Payload.String())
	}
	return text.String()
}

// limitPassed names a limit that the text or the structured content passes, or gives "". A host shows its model one of them.
func limitPassed(content, structured string, contentSize int) string {
	characterLimit := humanize.Comma(mostResultCharacters) + " characters"
	size := max(contentSize, len(structured))
	if size <= mostResultCharacters {
		return ""
	}
	if size > mostRead {
		return characterLimit
	}
	for _, text := range []string{textOf(content), wire.Compact(structured)} {
		characters := utf8.RuneCountInString(text)
		if characters > mostResultCharacters {
			return characterLimit
		}
		// The tokenizer is slow to load, so it is kept for scripts such as Chinese, which reach its limit first.
		if len(text) > 2*characters && tokens.Count(text) > mostResultTokens {
			return humanize.Comma(mostResultTokens) + " tokens"
		}
	}
	return ""
}

// credentialsIn returns the names that the masks in a text go by. A stored result has them already.
func credentialsIn(masked string) (labels []string) {
	for _, mask := range wire.MaskPattern.FindAllString(masked, 100) {
		label, _, _ := strings.Cut(strings.TrimSuffix(strings.TrimPrefix(mask, "[masked:"), "]"), "~")
		label = maskTag().ReplaceAllString(label, "")
		if !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	return labels
}

// maskTag ends the label of a stored result's mask, and tells its reader nothing.
var maskTag = wire.Pattern(`\.[a-z2-7]{10}$`)

// In JSON, and in JSON inside a text, a line ends with an escape.
const (
	lineBreak = `(\\+r)?\\+n`
	inLine    = `.{1,300}?`
)

// stackTraces are matched where their clue stands. One line that names a place is not yet a trace.
var stackTraces = []struct {
	language, clue string
	pattern        func() *regexp.Regexp
}{
	{"Python", "Traceback (most recent call last):", wire.Pattern(`^[^:]+:(` + lineBreak + `|",\s*")[ |]+File `)},
	{"JavaScript", "    at ", wire.Pattern(`^    at ` + inLine + `:\d+:\d+\)?(` + lineBreak + `|",\s*") +at `)},
	{"Java", `\tat `, wire.Pattern(`^\\tat [\w.$/<>]+\([\w .:]+\)` + lineBreak + `\\+tat `)},
	{".NET", "   at ", wire.Pattern(`^   at ` + inLine + `\.cs:line \d+`)},
	{"Go", "goroutine ", wire.Pattern(`^goroutine \d+ \[running\]:` + lineBreak)},
	{"Rust", "stack backtrace:", wire.Pattern(`^stack backtrace:` + lineBreak + ` +0: `)},
	{"Ruby", ".rb:", wire.Pattern(`^\.rb:\d+:in ` + inLine + lineBreak + inLine + `\.rb:\d+:in `)},
	{"PHP", "Stack trace:", wire.Pattern(`^Stack trace:` + lineBreak + `#0 `)},
}

// stackTraceIn returns the language of a stack trace in some JSON, or "".
func stackTraceIn(raw string) string {
	const mostTries, reach = 50, 1000
	for _, trace := range stackTraces {
		rest := raw
		for range mostTries {
			at := strings.Index(rest, trace.clue)
			if at < 0 {
				break
			}
			if trace.pattern().MatchString(rest[at:min(len(rest), at+reach)]) {
				return trace.language
			}
			rest = rest[at+len(trace.clue):]
		}
	}
	return ""
}
