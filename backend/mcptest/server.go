// Package mcptest is a server for tests that does what it is told, sound or
// not, over real pipes and sockets.
package mcptest

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

// Options says how a server behaves. The zero value is a sound 2025-11-25 one.
type Options struct {
	Revision     string // the only one that it speaks
	Capabilities string // JSON, in place of the usual ones
	// Probe is how an old server takes `server/discover`: "ignore" it, go "deaf"
	// for good, or "exit". By default it answers with an error.
	Probe        string
	Tools        []string // listed after the built-in ones, as written
	PageSize     int      // of tools/list
	RepeatCursor bool     // every page names the same next one
	// Replies has, by method, the members of each reply in turn, such as
	// `"result":{}`. The last one repeats.
	Replies  map[string][]string
	Banner   []string // lines for stdout at the start
	StartLog string   // a file that gets a line for each start
	Gate     string   // a file that must exist before it reads
	Stubborn bool     // it ignores SIGTERM and the end of stdin
}

// server is the protocol, apart from any transport.
type server struct {
	Options

	mu           sync.Mutex
	seen         []string
	deaf         bool
	asked        int
	answers      map[string]chan string
	holds        map[string]chan struct{}
	turns        map[string]int
	push         func(string) // sends outside any request
	subscription string       // the id of the latest subscriptions/listen
}

func newServer(options Options) *server {
	options.Revision = cmp.Or(options.Revision, wire.Revision20251125)
	options.Capabilities = cmp.Or(options.Capabilities, `{"tools":{"listChanged":true},"logging":{}}`)
	return &server{Options: options, turns: map[string]int{}, answers: map[string]chan string{}, holds: map[string]chan struct{}{}, push: func(string) {}}
}

// request is one message being handled, and the way to write back.
type request struct {
	wire.Message
	send   func(line string)
	gone   <-chan struct{} // closed when the client has left
	modern bool
}

func (r request) reply(members string) {
	r.send(`{"jsonrpc":"2.0","id":` + r.ID.Raw + `,` + members + `}`)
}

// result adds what 2026-07-28 asks of every result.
func (r request) result(value string) {
	if r.modern {
		value = wire.SetIfAbsent(value, "resultType", `"complete"`)
	}
	if r.modern && (r.Method == "server/discover" || r.Method == "tools/list") {
		value = wire.Set(wire.Set(value, "ttlMs", "0"), "cacheScope", `"private"`)
	}
	r.reply(`"result":` + value)
}

func (r request) text(text string) {
	r.result(`{"content":[{"type":"text","text":` + wire.Quote(text) + `}]}`)
}

func (r request) fail(code int, message string) {
	r.reply(fmt.Sprintf(`"error":{"code":%d,"message":%q}`, code, message))
}

// receive notes a message in order of arrival and settles what waits for it.
// It reports whether the message is a request to handle.
func (s *server) receive(message wire.Message) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.seen = append(s.seen, message.Body)
	switch {
	case s.deaf:
		return false
	case message.Kind == wire.Result || message.Kind == wire.Error:
		if waiting := s.answers[message.ID.Raw]; waiting != nil {
			waiting <- message.Value.Raw
		}
	case message.Method == "notifications/cancelled":
		id := message.Params.Get("requestId").Raw
		if hold := s.holds[id]; hold != nil {
			close(hold)
			delete(s.holds, id)
		}
	case message.Kind == wire.Request:
		s.holds[message.ID.Raw] = make(chan struct{})
		s.deaf = message.Method == "server/discover" && s.Probe == "deaf"
	}
	return message.Kind == wire.Request && !s.deaf
}

func (s *server) handle(r request) {
	modern := s.Revision >= wire.Revision20260728
	r.modern = modern
	s.mu.Lock()
	scripted, turn := s.Replies[r.Method], s.turns[r.Method]
	s.turns[r.Method]++
	s.mu.Unlock()
	switch {
	case scripted != nil:
		r.reply(scripted[min(turn, len(scripted)-1)])
	case r.Method == "server/discover" && s.Probe == "ignore":
	case r.Method == "server/discover" && s.Probe == "exit":
		exit(1, "unknown method")
	case r.Method == "server/discover" && modern:
		r.result(wire.Object("resultType", `"complete"`, "supportedVersions", `["`+s.Revision+`"]`, "capabilities", s.Capabilities,
			"_meta", `{"io.modelcontextprotocol/serverInfo":{"name":"mcptest","version":"1"}}`))
	case r.Method == "initialize" && !modern:
		r.result(wire.Object("protocolVersion", wire.Quote(s.Revision), "capabilities", s.Capabilities,
			"serverInfo", `{"name":"mcptest","version":"1"}`, "instructions", `"Do as told."`))
	case r.Method == "subscriptions/listen" && modern:
		s.mu.Lock()
		s.push, s.subscription = r.send, r.ID.Raw
		s.mu.Unlock()
		r.send(`{"jsonrpc":"2.0","method":"notifications/subscriptions/acknowledged","params":{"_meta":{"io.modelcontextprotocol/subscriptionId":` +
			r.ID.Raw + `},"notifications":` + r.Params.Get("notifications").Raw + `}}`)
		s.hold(r)
	case r.Method == "tools/list":
		s.listTools(r)
	case r.Method == "tools/call":
		s.callTool(r, r.Params.Get("arguments"))
	case slices.Contains([]string{"ping", "logging/setLevel", "resources/subscribe", "resources/unsubscribe"}, r.Method):
		r.reply(`"result":{}`) // 2026-07-28 has none of these
	default:
		r.fail(wire.CodeMethodNotFound, "Method not found")
	}
}

func (s *server) listTools(r request) {
	var all []string
	for _, name := range ToolNames {
		all = append(all, `{"name":"`+name+`","inputSchema":{"type":"object"}}`)
	}
	s.mu.Lock()
	all = append(all, s.Tools...)
	s.mu.Unlock()
	from := int(r.Params.Get("cursor").Int())
	to, next := min(from+cmp.Or(s.PageSize, len(all)), len(all)), ""
	if s.RepeatCursor {
		next = wire.Quote(strconv.Itoa(s.PageSize))
	} else if to < len(all) {
		next = wire.Quote(strconv.Itoa(to))
	}
	r.result(wire.Object("tools", wire.Array(all[from:to]), "nextCursor", next))
}

// hold returns when the request is cancelled or the client has left.
func (s *server) hold(r request) {
	s.mu.Lock()
	cancelled := s.holds[r.ID.Raw]
	s.mu.Unlock()
	if cancelled != nil {
		select {
		case <-cancelled:
		case <-r.gone:
		}
	}
}

// ask sends a request and returns the client's result or error.
func (s *server) ask(r request, question gjson.Result) string {
	answer := make(chan string, 1)
	s.mu.Lock()
	s.asked++
	id := `"q` + strconv.Itoa(s.asked) + `"`
	s.answers[id] = answer
	s.mu.Unlock()
	r.send(wire.Object("jsonrpc", `"2.0"`, "id", id, "method", question.Get("method").Raw, "params", question.Get("params").Raw))
	select {
	case value := <-answer:
		return value
	case <-r.gone:
		return ""
	}
}
