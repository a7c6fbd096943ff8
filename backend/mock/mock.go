// Package mock serves a recording as an MCP server, to clients of either era.
// It answers only with what was recorded.
package mock

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/recording"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

const (
	versionKey      = "io.modelcontextprotocol/protocolVersion"
	serverInfoKey   = "io.modelcontextprotocol/serverInfo"
	subscriptionKey = "io.modelcontextprotocol/subscriptionId"

	codeParseError     = -32700
	codeInvalidRequest = -32600
)

// Mock is one server of a recording.
type Mock struct {
	about   about
	answers answers
}

// New readies the named server, which may be "" if the recording has only one.
func New(from *recording.Recording, name string) (*Mock, error) {
	names := xslices.Map(from.Servers, func(server *recording.Server) string { return server.Name })
	at := slices.Index(names, name)
	switch {
	case len(names) == 0:
		return nil, errors.New("the recording is empty")
	case name == "" && len(names) == 1:
		at = 0
	case at < 0:
		return nil, fmt.Errorf("choose one of the recording's servers with --server: %q", names)
	}
	server := from.Servers[at]
	m := &Mock{about: newAbout(server.Name), answers: answers{byKey: map[string]*answer{}}}
	calls := slices.DeleteFunc(slices.Clone(from.Calls), func(call *recording.Call) bool { return call.Server != server.Name })
	for _, call := range calls {
		m.about.learn(call.Frames)
		m.answers.add(call)
	}
	m.about.learn(server.Frames)
	for list, use := range wire.ListedFor {
		m.about.listCalled(list, use, calls)
	}
	return m, nil
}

// Answer returns the reply to one frame, or "" when it is due none.
func (m *Mock) Answer(body string) string {
	messages, err := wire.Parse(body)
	if errors.Is(err, wire.ErrNotMessage) {
		return envelope("null", refusal(codeInvalidRequest, "The text is "+err.Error()+".", ""))
	} else if err != nil {
		return envelope("null", refusal(codeParseError, "The text is "+err.Error()+".", ""))
	}
	var replies []string
	for _, message := range messages {
		if message.Kind == wire.Request && message.Method == "subscriptions/listen" {
			// Nothing in a recording changes, so no notification is agreed to.
			replies = append(replies, wire.Object("jsonrpc", `"2.0"`, "method", `"notifications/subscriptions/acknowledged"`,
				"params", wire.Object("_meta", wire.Object(subscriptionKey, message.ID.Raw), "notifications", "{}")))
		} else if message.Kind == wire.Request {
			replies = append(replies, envelope(message.ID.Raw, m.replyTo(message)))
		}
	}
	if len(replies) > 0 && gjson.Parse(body).IsArray() {
		return wire.Array(replies)
	}
	return strings.Join(replies, "")
}

// reply is a result or an error.
type reply struct{ member, value string }

func envelope(id string, r reply) string {
	return wire.OneLine(wire.Object("jsonrpc", `"2.0"`, "id", id, r.member, r.value))
}

func refusal(code int, message, data string) reply {
	return reply{"error", wire.Object("code", strconv.Itoa(code), "message", wire.Quote(message), "data", data)}
}

func revisions() string {
	quoted := xslices.Map(wire.Revisions, wire.Quote)
	slices.Reverse(quoted)
	return wire.Array(quoted)
}

func (m *Mock) replyTo(request wire.Message) reply {
	revision := request.Params.Get("_meta." + gjson.Escape(versionKey)).Str
	if revision != "" && !slices.Contains(wire.Revisions, revision) {
		return refusal(wire.CodeUnsupportedVersion, "Unsupported protocol version", wire.Object("supported", revisions(), "requested", wire.Quote(revision)))
	}
	r, cacheable := reply{"result", "{}"}, request.Method == wire.ReadResource
	switch request.Method {
	case "initialize":
		r.value = m.about.initialize(request.Params.Get("protocolVersion").Str)
	case "server/discover":
		r.value, cacheable = m.about.discover(), true
	case "ping", "logging/setLevel":
	default:
		if list := m.about.list(request.Method); list != "" {
			r.value, cacheable = list, true
		} else {
			r = m.answers.next(request)
		}
	}
	if r.member == "result" && cmp.Less(wire.Revision20251125, revision) {
		// A recording of an older server lacks what 2026 requires of a result.
		if r.value = wire.SetIfAbsent(r.value, "resultType", `"complete"`); cacheable {
			r.value = wire.SetIfAbsent(wire.SetIfAbsent(r.value, "ttlMs", "0"), "cacheScope", `"private"`)
		}
	}
	return r
}
