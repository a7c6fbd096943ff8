package secret

import (
	"strings"

	"patchbay/backend/wire"
)

var (
	kindMember = wire.Pattern(`kind(\\*")?: ?(\\*")?$`)
	dataBlock  = wire.Pattern(`(^|\s|\\n)(data|stringData):(\r?\n|(\\+r)?\\+n)`)
)

// readKubernetesSecret takes all the data of an object of the kind Secret, whatever its names.
func readKubernetesSecret(f *finder, from, at int) (found []Span, _ int) {
	if !endsWord(f.text, at) || !kindMember().MatchString(f.text[max(0, from-30):from]) {
		return nil, at
	}
	// Each object of a file or a list starts with its apiVersion.
	const opener, reach = "apiVersion", 16 << 10
	start, end := max(f.secretKindEnd, from-reach), min(len(f.text), at+reach)
	f.secretKindEnd = at
	opens := strings.LastIndex(f.text[start:from], opener)
	if opens < 0 {
		return nil, at
	}
	start += opens
	if next := strings.Index(f.text[at:end], opener); next >= 0 {
		end = at + next
	}
	object := f.text[start:end]
	for _, span := range append(Under(object, "data"), Under(object, "stringData")...) {
		found = append(found, Span{span.Secret, start + span.From, start + span.To, ByName})
	}
	for _, block := range dataBlock().FindAllStringIndex(object, -1) {
		if lines := start + block[1]; lines >= f.dataEnd {
			found = append(found, f.indentedValues(lines)...)
		}
	}
	return found, at
}

// indentedValues returns the values of the YAML lines from at on that are indented as the first is.
func (f *finder) indentedValues(at int) (found []Span) {
	indent := skip(f.text, at, isBlank) - at
	for indent > 0 && skip(f.text, at, isBlank)-at == indent {
		from := at + indent
		to := skip(f.text, from, inName)
		if to == from || to == len(f.text) {
			break
		}
		found = append(found, f.valuesOf(from, to, declared)...)
		lineEnd := skip(f.text, to, func(b byte) bool { return b != '\n' })
		at = charAt(f.text, lineEnd).end
	}
	f.dataEnd = at
	return found
}
