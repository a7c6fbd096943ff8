package conform

import (
	"fmt"
	"mime"
	"net/http"
	"strings"

	"patchbay/backend/wire"
)

const sessionHeader = "Mcp-Session-Id"

// Response is the head of a response on Streamable HTTP, with what it answers.
type Response struct {
	Revision string
	// Posted is the kind of message that the request carried; "" for the GET that opens a stream.
	Posted    wire.Kind
	InSession bool // the request named a session
	Status    int
	Header    http.Header
}

// Flaws returns the rules of the transport that the response breaks.
func (r Response) Flaws() (flaws []wire.Flaw) {
	add := func(rule wire.FaultKind, format string, values ...any) {
		flaws = append(flaws, wire.Flaw{Rule: rule, Message: fmt.Sprintf(format, values...)})
	}
	mediaType, charset := r.contentType()
	got, length := "nothing", r.Header.Get("Content-Length")
	if mediaType != "" {
		got = quoted(wire.Quote(mediaType))
	}
	// Any other refusal may be a gateway's, or be about the sign-in or the session.
	noStream := r.Status == http.StatusBadRequest || r.Status == http.StatusNotFound && !r.InSession
	switch {
	case r.Posted == "" && noStream:
		// A MUST, but hosts go on without the stream, and servers of the official conformance suite answer so.
		add(wire.IgnoredAdvice, "HTTP status of the GET: should be 405 where there is no event stream, and is %d", r.Status)
	case r.Status/100 != 2, r.Posted == wire.Stray:
		return nil
	case r.Posted == "":
		if mediaType != "text/event-stream" {
			add(wire.TransportRule, "Content-Type of the GET: expected text/event-stream, or else status 405, got %s", got)
		}
	case r.Posted == wire.Request:
		if mediaType != "application/json" && mediaType != "text/event-stream" {
			add(wire.TransportRule, "Content-Type of the reply: expected application/json or text/event-stream, got %s", got)
		}
	case r.Status != http.StatusAccepted:
		add(wire.TransportRule, "HTTP status for a notification or a response: expected 202, got %d", r.Status)
	case length != "" && length != "0":
		add(wire.TransportRule, "HTTP body for a notification or a response: expected none, got %s bytes", length)
	}
	if r.Posted == wire.Request && charset != "" && charset != "utf-8" && charset != "utf8" {
		add(wire.TransportRule, "Content-Type of the reply: expected the charset utf-8, got %s", quoted(wire.Quote(charset)))
	}
	session := r.Header.Get(sessionHeader)
	switch {
	case session != "" && r.Revision >= wire.Revision20260728:
		add(wire.IgnoredAdvice, "%s: should be left out, since 2026-07-28 has no sessions", sessionHeader)
	case !r.InSession && strings.ContainsFunc(session, func(c rune) bool { return c < '!' || c > '~' }):
		add(wire.TransportRule, "%s: expected only visible ASCII characters, got a space or another", sessionHeader)
	}
	return flaws
}

// Carrying returns the flaw of a response whose status does not go with the error in it.
// A stream's status is sent before its error is known, so only a JSON body is judged.
func (r Response) Carrying(message wire.Message) []wire.Flaw {
	if message.Kind != wire.Error || r.Revision < wire.Revision20260728 {
		return nil
	}
	code := message.Value.Get("code").Int()
	due := map[int64]int{
		wire.CodeMethodNotFound: http.StatusNotFound, wire.CodeHeaderMismatch: http.StatusBadRequest,
		wire.CodeMissingCapability: http.StatusBadRequest, wire.CodeUnsupportedVersion: http.StatusBadRequest,
	}[code]
	if mediaType, _ := r.contentType(); due == 0 || due == r.Status || mediaType != "application/json" {
		return nil
	}
	return []wire.Flaw{{Rule: wire.TransportRule, Message: fmt.Sprintf("HTTP status for error %d: expected %d, got %d", code, due, r.Status)}}
}

func (r Response) contentType() (mediaType, charset string) {
	mediaType, params, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	return mediaType, strings.ToLower(params["charset"])
}

// Line returns the flaw of a line on stdout that is no message, if a line break in the wrong place explains it.
// Only the line that holds "jsonrpc" tells a message from other JSON that was printed.
func Line(line string) []wire.Flaw {
	switch text := strings.TrimSpace(line); {
	case strings.HasPrefix(text, `"jsonrpc"`):
		return []wire.Flaw{{Rule: wire.TransportRule, Message: "A message on stdout spans several lines. It must be written on one, with no indentation."}}
	case strings.HasPrefix(text, "{") && strings.Contains(text, `}{"`) && strings.Count(text, `"jsonrpc"`) > 1:
		return []wire.Flaw{{Rule: wire.TransportRule, Message: "Two messages on stdout share a line. Each must end with a line break."}}
	}
	return nil
}
