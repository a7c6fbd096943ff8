package diff

import (
	"strings"
	"unicode/utf8"

	"patchbay/backend/wire"
)

// Excerpt is a value cut down to the stretch that differs and what is near it.
type Excerpt struct {
	Lead    string `json:"lead"`
	Differs string `json:"differs"`
	Tail    string `json:"tail"`
}

// Excerpts returns both sides of a change, with about this many bytes before
// the difference, and at most longest in and after it.
func (c Change) Excerpts(lead, longest int) (before, after Excerpt) {
	start, end := 0, 0
	shortest := min(len(c.Before), len(c.After))
	for start < shortest && c.Before[start] == c.After[start] {
		start++
	}
	for end < shortest-start && c.Before[len(c.Before)-1-end] == c.After[len(c.After)-1-end] {
		end++
	}
	// Whole words read better than the digits that two numbers happen not to share.
	for limit := start - lead; start > 0 && inWord(c.Before[start-1]) && (start > limit || c.Before[start-1] >= utf8.RuneSelf && !utf8.RuneStart(c.Before[min(start, len(c.Before)-1)])); {
		start--
	}
	for limit := end - lead; end > 0 && inWord(c.Before[len(c.Before)-end]) && (end > limit || !utf8.RuneStart(c.Before[len(c.Before)-end])); {
		end--
	}
	cut := func(text string) Excerpt {
		excerpt := Excerpt{Lead: text[:start], Differs: wire.Clip(text[start:len(text)-end], longest), Tail: wire.Clip(text[len(text)-end:], longest)}
		if start > lead {
			excerpt.Lead = "…" + strings.ToValidUTF8(text[start-lead:start], "")
		}
		return excerpt
	}
	return cut(c.Before), cut(c.After)
}

func inWord(b byte) bool {
	return b >= utf8.RuneSelf || b == '.' || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}
