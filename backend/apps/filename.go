package apps

import (
	"cmp"
	"net/url"
	"path"
	"strings"
	"unicode"

	"patchbay/backend/wire"
)

const (
	longestStem      = 120 // bytes
	longestExtension = 20
)

// device is a name that Windows reads as a device, whatever its extension.
var device = wire.Pattern(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)`)

var endsInExtension = wire.Pattern(`\.[[:alnum:]]+$`)

// nameInURI returns what may name a file in a URI.
func nameInURI(uri string) string {
	if at := strings.IndexAny(uri, "?#"); at >= 0 {
		// Apps often put a name after file:/// unescaped, so this may be no query or fragment.
		before, after := uri[:at], uri[at:]
		if strings.Contains(after, "=") || endsInExtension().MatchString(before) && !endsInExtension().MatchString(after) {
			return nameInURI(before)
		}
		unescaped, _ := url.PathUnescape(uri) // empty for a stray %
		return cmp.Or(unescaped, uri)
	}
	address, err := url.Parse(uri)
	if err != nil {
		return uri
	}
	return cmp.Or(strings.TrimRight(address.Path, "/"), address.Opaque, address.Host)
}

// safeFileName returns a name that is one visible file on every system, and reads as what it is.
func safeFileName(wanted string) string {
	name := wanted[strings.LastIndexAny(wanted, `/\`)+1:]
	name = strings.Map(func(r rune) rune {
		switch {
		case strings.ContainsRune(`<>:"|?*`, r):
			return '_'
		case unicode.IsSpace(r):
			return ' '
		case !unicode.IsPrint(r), unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r): // such as a mark that turns the extension round
			return -1
		}
		return r
	}, name)
	name = strings.Join(strings.Fields(name), " ") // a run of spaces would push the extension out of sight
	name = strings.TrimRight(strings.TrimLeft(name, ".-~ "), ". ")
	extension := path.Ext(name)
	if len(extension) > longestExtension {
		extension = ""
	}
	if stem := strings.TrimSuffix(name, extension); len(stem) > longestStem {
		name = strings.TrimRight(strings.ToValidUTF8(stem[:longestStem], ""), ". ") + extension
	}
	if device().MatchString(name) {
		name = "_" + name
	}
	return cmp.Or(name, "download")
}
