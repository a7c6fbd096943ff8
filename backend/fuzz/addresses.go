package fuzz

import "patchbay/backend/wire"

var (
	// An email address, a URL with a host, an IP address, a host's name and a telephone number. Two letters that end a file's name are no country.
	address = wire.Pattern(`(?i)\S@\S|^(https?|wss?|ftp|ssh|git)://|://[^/\s]*[.:]|\d+(\.\d+){3}|^\[?[0-9a-f]*::|^\+\d[\d ()-]{6,}|` +
		`[a-z\d]\.(com|org|net|edu|gov|mil|int|info|biz|dev|app|cloud|tech|site|online|xyz|internal|local|lan|corp|[a-z]{2})($|[:/>\s])`)
	fileName     = wire.Pattern(`(?i)^[^@:]*\.(md|js|ts|py|sh|rs|go|rb|cs|db|gz)$`)
	addressName  = wire.Pattern(`(?i)(host|hostname|domain|phone|mobile|tel|email|webhook|endpoint)$`)
	reservedHost = wire.Pattern(`(?i)^[^@]*(^|[@/.])(example\.(com|org|net)|[\w-]+\.(example|test|invalid))(/|>?$)`)
)

// isRealAddress reports whether a tool that is given a text might reach someone by it.
func isRealAddress(name, text string) bool {
	return text != "" && (address().MatchString(text) && !fileName().MatchString(text) || addressName().MatchString(name)) && !reservedHost().MatchString(text)
}
