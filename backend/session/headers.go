package session

import (
	"encoding/base64"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
)

// nameFields says which parameter of a method goes in Mcp-Name.
var nameFields = map[string]string{"tools/call": "name", "prompts/get": "name", "resources/read": "uri"}

// headers mirrors a message into HTTP headers, as 2026-07-28 requires.
func (s *Session) headers(method, params string) http.Header {
	if !s.modern() || s.setup.Server.Transport == config.Stdio {
		return nil
	}
	header := http.Header{}
	header.Set("Mcp-Protocol-Version", s.Info().Protocol)
	if method != "" {
		header.Set("Mcp-Method", headerValue(method))
	}
	if field := nameFields[method]; field != "" {
		header.Set("Mcp-Name", headerValue(gjson.Get(params, field).String()))
	}
	return header
}

// headerValue wraps in base64 what a header could not carry as it is.
func headerValue(value string) string {
	const prefix, suffix = "=?base64?", "?="
	unsafe := strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' })
	if unsafe || value != strings.TrimSpace(value) || strings.HasPrefix(value, prefix) && strings.HasSuffix(value, suffix) {
		return prefix + base64.StdEncoding.EncodeToString([]byte(value)) + suffix
	}
	return value
}
