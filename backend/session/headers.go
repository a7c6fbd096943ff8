package session

import (
	"encoding/base64"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/wire"
)

// nameFields says which parameter of a method goes in Mcp-Name.
var nameFields = map[string]string{
	wire.CallTool: "name", wire.GetPrompt: "name", wire.ReadResource: "uri",
	"tasks/get": "taskId", "tasks/update": "taskId", "tasks/cancel": "taskId",
}

// mirrors reports whether the session mirrors messages into HTTP headers.
func (e *endpoint) mirrors() bool { return e.modern() && e.server.Transport != config.Stdio }

// headers mirrors a message into HTTP headers, as 2026-07-28 requires.
func (e *endpoint) headers(owner *call, method, params string) http.Header {
	if !e.mirrors() {
		return nil
	}
	header := http.Header{}
	header.Set("Mcp-Protocol-Version", e.info().Protocol)
	if method != "" {
		header.Set("Mcp-Method", headerValue(method))
	}
	if field := nameFields[method]; field != "" {
		header.Set("Mcp-Name", headerValue(gjson.Get(params, field).String()))
	}
	if owner == nil || owner.tool == nil || method != wire.CallTool {
		return header
	}
	for _, mirrored := range owner.tool.Headers {
		value := gjson.Get(params, "arguments")
		for _, key := range mirrored.Path {
			value = value.Get(gjson.Escape(key))
		}
		if value.Type != gjson.Null && value.Type != gjson.JSON {
			header["Mcp-Param-"+mirrored.Name] = []string{headerValue(value.String())}
		}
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
