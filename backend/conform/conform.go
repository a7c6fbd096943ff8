// Package conform judges what a server sends by the specification of its
// revision. A MUST that is broken is an error, and a SHOULD is wire.IgnoredAdvice.
// It is pure, and reads JSON in place.
package conform

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

// Context is what is known of a message besides its text.
type Context struct {
	Revision string // the one agreed; "" before the handshake is over
	// Of a reply's request:
	Method string
	Params string
}

// Judge returns the flaws of a server's message, each with its path, and at most
// ten of a rule. Whether a reply's id names a request is for the caller to say.
func Judge(message wire.Message, c Context) []wire.Flaw {
	if agreed := Agreed(c.Method, message); agreed != "" {
		c.Revision = agreed
	} else if c.Method == "server/discover" && c.Revision < wire.Revision20260728 {
		return nil // an older server may refuse it in any way
	}
	w := &walk{}
	body := w.encoding(message.Body)
	if shorter := withoutLongTexts(body); len(shorter) < len(body) {
		body, message = shorter, wire.Peek(shorter)
	}
	w.envelope(message, body)
	book := bookOf(c.Revision)
	switch message.Kind {
	case wire.Result:
		w.result(book, message, c)
	case wire.Error:
		w.judgeAt(member("error"), book.failure, message.Value.Raw)
	case wire.Request:
		w.request(book, message.Method, body, c.Revision)
	case wire.Notification:
		w.judge(find(book.notifications, message.Method), body)
	default:
	}
	return w.flaws
}

// Agreed returns the revision that a reply settles on, or "" if it ends no handshake.
func Agreed(method string, reply wire.Message) string {
	switch {
	case reply.Kind != wire.Result:
	case method == "initialize":
		if named := reply.Value.Get("protocolVersion").Str; slices.Contains(wire.Revisions, named) && named < wire.Revision20260728 {
			return named
		}
		return wire.Revision20251125
	case method == "server/discover" && slices.Contains(wire.Strings(reply.Value.Get("supportedVersions")), wire.Revision20260728):
		return wire.Revision20260728
	}
	return ""
}

// encoding returns the body without what stands before its JSON.
func (w *walk) encoding(body string) string {
	if !utf8.ValidString(body) {
		w.report(wire.TransportRule, "The message is not valid UTF-8.")
	}
	body, marked := strings.CutPrefix(body, "\uFEFF")
	if marked {
		w.report(wire.TransportRule, "The message starts with a byte order mark, which JSON forbids a sender to add.")
	}
	return strings.TrimLeft(body, " \t\r\n")
}

func (w *walk) envelope(message wire.Message, body string) {
	isReply := message.Kind == wire.Result || message.Kind == wire.Error
	version := ""
	for at, value := range children(body) {
		switch name := at.name; {
		case name == "jsonrpc":
			version = value
		case name == "id" && message.Kind == wire.Notification:
			w.reportAt(name, wire.MalformedFrame, "expected a string or a whole number, or no id at all, got null")
		case name == "id", isReply && name == string(message.Kind), !isReply && (name == "method" || name == "params"):
		case name == "result" || name == "error":
			w.reportAt(name, wire.MalformedFrame, "expected nothing in this "+string(message.Kind)+", got "+typeOf(value))
		default:
			w.reportAt(name, wire.IgnoredAdvice, "should be left out, since the TypeScript SDK drops a message with a member that JSON-RPC does not name")
		}
	}
	if gjson.Parse(version).Str != "2.0" {
		w.reportAt("jsonrpc", wire.MalformedFrame, `expected "2.0", got `+quoted(version))
	}
}

func (w *walk) result(book *book, message wire.Message, c Context) {
	raw, key := message.Value.Raw, c.Method
	if !message.Value.IsObject() {
		w.report(wire.MalformedFrame, "The server's result for "+c.Method+" is not an object, so hosts will refuse it.")
		return
	}
	if c.Revision == wire.Revision20251125 && key == wire.CallTool && gjson.Get(c.Params, "task").Exists() && has(raw, "task") {
		key = taskCreated
	}
	w.judgeAt(member("result"), find(book.results, key), raw)
}

func (w *walk) request(book *book, method, body, agreed string) {
	params, known := book.requests[method]
	switch {
	case agreed >= wire.Revision20260728:
		w.reportAt("method", wire.InvalidMessage, "expected an input_required result, got the request "+quoted(wire.Quote(method))+": since 2026-07-28 a server sends no requests")
	case known:
		w.judge(params, body)
	case method == "elicitation/create":
		w.report(wire.InvalidMessage, "The server sent an elicitation, which revision "+agreed+" does not have. Hosts will refuse it.")
	default: // an extension's, which a host is free to refuse
		w.judge(book.requests[anyMethod], body)
	}
}

// book is the shapes of one revision, by method.
type book struct {
	results, requests, notifications map[string]shape
	failure                          shape
}

var books sync.Map // by revision, each built when it is first needed

// bookOf takes a revision that it does not know for the last with a handshake.
func bookOf(name string) *book {
	if !slices.Contains(wire.Revisions, name) {
		name = wire.Revision20251125
	}
	if built, ok := books.Load(name); ok {
		return built.(*book)
	}
	r := revision(name)
	requests := r.requests()
	requests[anyMethod] = members{"params?": object()}
	built := &book{results: r.results(), requests: objects(requests, members{"id": identifier()}), notifications: objects(r.notifications()), failure: r.failure()}
	books.Store(name, built)
	return built
}

func find(shapes map[string]shape, method string) shape {
	if found, ok := shapes[method]; ok {
		return found
	}
	return shapes[anyMethod]
}
