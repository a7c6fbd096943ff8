package secret

import "strings"

// Begun returns the first place from which the rest of a text is the start of a known
// secret, or the text's length. It reads every secret, so it is not for each frame.
func (x *Index) Begun(text string) int {
	first := len(text)
	if x == nil {
		return first
	}
	for spelling := range x.secrets {
		for at := max(0, len(text)-len(spelling)+1); at < first; at++ {
			// The last letter or two of any word are the start of some secret.
			isTelling := len(text)-at >= anchorBytes || !isAlnum(byteBefore(text, at))
			if isTelling && strings.HasPrefix(spelling, text[at:]) {
				first = at
			}
		}
	}
	return first
}
