// Package apps is the host's side of the MCP Apps extension: it serves a
// tool's HTML under a policy, and answers what that page asks.
package apps

import (
	"cmp"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

// reporter passes the page's console, errors and violations to the log.
//
//go:embed reporter.js
var reporter string

var doctype = wire.Pattern(`(?is)^\x{FEFF}?(\s|<!--.*?-->)*<!doctype[^>]*>`)

// Page is an app's document, ready to serve.
type Page struct {
	html   string
	policy policy
	modes  gjson.Result // the display modes that its resource declares
}

// NewPage takes the result of reading a ui:// resource, and the resource's
// entry in the server's list, if any, whose settings apply where it has none.
func NewPage(read, listed gjson.Result) (Page, error) {
	content := read.Get("contents.0")
	if !content.Exists() {
		return Page{}, errors.New("the resource has no contents")
	}
	if kind := content.Get("mimeType").Str; !strings.EqualFold(strings.ReplaceAll(kind, " ", ""), wire.AppMimeType) {
		return Page{}, fmt.Errorf("the resource's mimeType is %q, and an app's must be %q", kind, wire.AppMimeType)
	}
	html := content.Get("text").Str
	if blob := content.Get("blob"); html == "" {
		decoded, err := base64.StdEncoding.DecodeString(blob.Str)
		if html = string(decoded); err != nil || html == "" {
			return Page{}, errors.New("the resource has neither text nor a blob in base64")
		}
	}
	// After the doctype, which must come first, and on its line, so that line numbers stay the author's.
	start := doctype().FindString(html)
	html = start + "<script>" + strings.ReplaceAll(reporter, "\n", "") + "</script>" + html[len(start):]
	settings := gjson.Parse(cmp.Or(content.Get("_meta.ui").Raw, listed.Get("_meta.ui").Raw))
	return Page{html: html, policy: newPolicy(settings), modes: settings.Get("availableDisplayModes")}, nil
}
