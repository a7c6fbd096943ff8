package schema

import (
	"math"
	"slices"
	"strings"
)

// Limits up to a URL's usual 2,083 characters are also put on single lines.
const longestLine = 2083

var (
	contentKeywords = []string{"contentEncoding", "contentMediaType"}
	longFormats     = []string{"textarea", "multiline", "multi-line", "markdown", "html"}
)

// Encoding is a way for a string to hold bytes.
type Encoding string

// The encodings.
const (
	Base64    Encoding = "base64"
	Base64URL Encoding = "base64url"
)

// fillString says whether a string holds a file or long text.
func fillString(node *Node, c *conjunction) {
	node.MediaType = c.text("contentMediaType")
	encoding := strings.ToLower(c.text("contentEncoding"))
	_, most := c.counts("Length")
	switch {
	case encoding == "base64url" || node.Format == "base64url":
		node.Encoding = Base64URL
	case encoding == "base64" || slices.Contains([]string{"base64", "byte", "binary"}, node.Format):
		node.Encoding = Base64
	case node.MediaType != "" && !isTextual(node.MediaType):
		// JSON has no other way to carry bytes.
		node.Encoding = Base64
	default:
		node.Long = node.MediaType != "" || slices.Contains(longFormats, node.Format) ||
			node.Format == "" && most > longestLine && most < math.MaxInt32
	}
}

func isTextual(mediaType string) bool {
	return slices.ContainsFunc([]string{"text/", "json", "xml", "yaml", "sql", "script", "jwt"}, func(word string) bool {
		return strings.Contains(mediaType, word)
	})
}
