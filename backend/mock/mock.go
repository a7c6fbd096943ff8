// Package mock serves a recording as an MCP server, to clients of either era.
// It answers only with what was recorded.
package mock

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"patchbay/backend/recording"
	"patchbay/backend/registry"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

const (
	versionKey      = "io.modelcontextprotocol/protocolVersion"
	capabilitiesKey = "io.modelcontextprotocol/clientCapabilities"
	serverInfoKey   = "io.modelcontextprotocol/serverInfo"
	subscriptionKey = "io.modelcontextprotocol/subscriptionId"

	codeParseError     = -32700
	codeInvalidRequest = -32600
)

// Mock is one server of a recording.
type Mock struct {
	about   about
	answers answers
	tools   *registry.List // as they are served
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
	m.tools = registry.ParseJSON(registry.Tool, wire.Array(m.about.latest("tools/list").entries))
	return m, nil
}

// Answer returns the reply to one frame, or "" when it is due none.
func (m *Mock) Answer(body string) string {
	text, _ := m.answer(body, nil)
	return text
}

// answer is Answer with the headers of a POST, and the status of its response.
func (m *Mock) answer(body string, header http.Header) (text string, status int) {
	messages, err := wire.Parse(body)
	batch := gjson.Parse(body).IsArray()
	switch {
	case errors.Is(err, wire.ErrNotMessage):
		return envelope("null", refusal(codeInvalidRequest, "The text is "+err.Error()+".", "")), http.StatusBadRequest
	case err != nil:
		return envelope("null", refusal(codeParseError, "The text is "+err.Error()+".", "")), http.StatusBadRequest
	case isModern(header.Get(versionHeader)) && (batch || messages[0].Method == ""):
		return envelope("null", refusal(codeInvalidRequest, "Since 2026-07-28 a POST holds one request or notification.", "")), http.StatusBadRequest
	}
	var replies []string
	for _, message := range messages {
		if message.Kind == wire.Request {
			text, status = m.answerRequest(message, header)
			replies = append(replies, text)
		}
	}
	if len(replies) > 0 && batch {
		return wire.Array(replies), http.StatusOK
	}
	return text, status
}

func (m *Mock) answerRequest(request wire.Message, header http.Header) (text string, status int) {
	if r, refused := m.turnAway(request, header); refused {
		return envelope(request.ID.Raw, r), http.StatusBadRequest
	}
	if request.Method == "subscriptions/listen" {
		// Nothing in a recording changes, so no notification is agreed to.
		return wire.Object("jsonrpc", `"2.0"`, "method", `"notifications/subscriptions/acknowledged"`,
			"params", wire.Object("_meta", wire.Object(subscriptionKey, request.ID.Raw), "notifications", "{}")), http.StatusOK
	}
	revision := metaOf(request, versionKey).Str
	r := m.replyTo(request, revision)
	return envelope(request.ID.Raw, r), statusOf(r, revision)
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

func (m *Mock) replyTo(request wire.Message, revision string) reply {
	if isModern(revision) && isGone(request.Method) {
		return refusal(wire.CodeMethodNotFound, "Revision "+revision+" has no "+request.Method+".", "")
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
	if r.member == "result" && isModern(revision) {
		// A recording of an older server lacks what 2026 requires of a result.
		if r.value = wire.SetIfAbsent(r.value, "resultType", `"complete"`); cacheable {
			r.value = wire.SetIfAbsent(wire.SetIfAbsent(r.value, "ttlMs", "0"), "cacheScope", `"private"`)
		}
	}
	return r
}
