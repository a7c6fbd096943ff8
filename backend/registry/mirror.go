package registry

import (
	"encoding/base64"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

// What wraps a header's value in base64.
const encodedPrefix, encodedSuffix = "=?base64?", "?="

// nameFields says which parameter of a method goes in Mcp-Name.
var nameFields = map[string]string{
	wire.CallTool: "name", wire.GetPrompt: "name", wire.ReadResource: "uri",
	"tasks/get": "taskId", "tasks/update": "taskId", "tasks/cancel": "taskId",
}

// Mirrored is a part of a message that 2026-07-28 repeats in an HTTP header.
type Mirrored struct {
	Header string
	Value  gjson.Result // where it does not exist, neither may the header
}

// Mirror returns those parts of a message. tool is the one that it calls, if that is known.
func Mirror(method, params string, tool *Definition) (all []Mirrored) {
	text := func(value string) gjson.Result { return gjson.Result{Type: gjson.String, Str: value} }
	if method != "" {
		all = append(all, Mirrored{"Mcp-Method", text(method)})
	}
	if field := nameFields[method]; field != "" {
		all = append(all, Mirrored{"Mcp-Name", text(gjson.Get(params, field).String())})
	}
	if tool == nil || method != wire.CallTool {
		return all
	}
	for _, header := range tool.Headers {
		value := gjson.Get(params, "arguments")
		for _, key := range header.Path {
			value = value.Get(gjson.Escape(key))
		}
		if value.Type == gjson.Null || value.Type == gjson.JSON {
			value = gjson.Result{}
		}
		all = append(all, Mirrored{"Mcp-Param-" + header.Name, value})
	}
	return all
}

// Encoded is the header's value: in base64 where a header could not carry it as it is.
func (m Mirrored) Encoded() string {
	value := m.Value.String()
	if strings.ContainsFunc(value, isUnprintable) || value != strings.TrimSpace(value) || isEncoded(value) {
		return encodedPrefix + base64.StdEncoding.EncodeToString([]byte(value)) + encodedSuffix
	}
	return value
}

// Matches reports whether the values that a request has for the header are the ones due.
func (m Mirrored) Matches(sent []string) bool {
	if !m.Value.Exists() || len(sent) != 1 {
		return !m.Value.Exists() && len(sent) == 0
	}
	value := sent[0]
	if strings.ContainsFunc(value, func(r rune) bool { return isUnprintable(r) && r != '\t' }) {
		return false
	}
	if isEncoded(value) {
		decoded, err := base64.StdEncoding.DecodeString(strings.TrimSuffix(strings.TrimPrefix(value, encodedPrefix), encodedSuffix))
		if err != nil {
			return false
		}
		value = string(decoded)
	}
	if m.Value.Type == gjson.Number {
		number, err := strconv.ParseFloat(value, 64)
		return err == nil && number == m.Value.Num
	}
	return value == m.Value.String()
}

func isUnprintable(r rune) bool { return r < ' ' || r > '~' }

func isEncoded(value string) bool {
	return strings.HasPrefix(value, encodedPrefix) && strings.HasSuffix(value, encodedSuffix)
}
