// Package gosdk plays a server's recorded replies to the official Go client, and
// says in that client's own words what a host built on it would refuse.
package gosdk

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"patchbay/backend/wire"
)

// Refusal is a reply that the client refuses, or an entry that it drops from one.
type Refusal struct {
	Frame   *wire.Frame
	Message string // the client's own words, which may name a value of the reply
}

// Refusals plays each of the server's replies among frames, which came in revision, to a client of its own.
// It passes over tasks, which the client never asks for, and an older server's refusal of `server/discover`.
// It reaches no server. It decodes each reply whole, so keep it off the path of a call.
func Refusals(frames []*wire.Frame, revision string) (refusals []Refusal) {
	if !slices.Contains(wire.Revisions, revision) {
		revision = wire.Revision20251125
	}
	for _, frame := range frames {
		isReply := frame.Direction == wire.In && (frame.Kind == wire.Result || frame.Kind == wire.Error)
		if !isReply || frame.Method == "server/discover" && revision < wire.Revision20260728 {
			continue
		}
		for _, message := range play(frame, revision) {
			message = excerpt().ReplaceAllString(message, "cannot unmarshal … into")
			refusals = append(refusals, Refusal{frame, unnamedType().ReplaceAllString(message, "…")})
		}
	}
	return refusals
}

// excerpt is the client's quotation of what it could not decode. It is cut at some length, and a secret cut in two could not be masked.
var excerpt = wire.Pattern(`cannot unmarshal "(?:[^"\\]|\\.)*" into`)

// unnamedType is one of the client's own structs, which it spells out with every field.
var unnamedType = wire.Pattern(`struct \{ .* \}`)

func play(frame *wire.Frame, revision string) (said []string) {
	defer func() {
		if cause := recover(); cause != nil {
			said = []string{fmt.Sprint("panic: ", cause)}
		}
	}()
	decoded, err := jsonrpc.DecodeMessage([]byte(frame.Body))
	if err != nil {
		return []string{err.Error()}
	}
	reply, ok := decoded.(*jsonrpc.Response)
	ask := requestFor(frame.Method)
	if !ok || reply.Error != nil || ask == nil || isTask(frame) {
		return nil
	}
	var log strings.Builder
	client := mcp.NewClient(&mcp.Implementation{Name: "patchbay", Version: "0"}, &mcp.ClientOptions{
		Logger:         slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelWarn, ReplaceAttr: withoutTimeAndLevel})),
		MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true},
	})
	if frame.Method == "initialize" {
		revision = min(revision, wire.Revision20251125)
	}
	server := newPlayer(revision, frame.Method, reply.Result)
	defer server.Close()
	session, err := client.Connect(context.Background(), server, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err == nil {
		err = ask(context.Background(), session)
		_ = session.Close()
	}
	if err != nil {
		return []string{err.Error()}
	}
	for line := range strings.Lines(log.String()) {
		said = append(said, strings.TrimSpace(line))
	}
	return said
}

func withoutTimeAndLevel(_ []string, attribute slog.Attr) slog.Attr {
	if attribute.Key == slog.TimeKey || attribute.Key == slog.LevelKey {
		return slog.Attr{}
	}
	return attribute
}

func isTask(frame *wire.Frame) bool {
	result := wire.Peek(frame.Body).Value
	return frame.Method == wire.CallTool && (result.Get("resultType").Str == "task" || result.Get("task.taskId").Exists())
}

type request func(context.Context, *mcp.ClientSession) error

// requestFor returns what makes the client send a method, or nil if it is none that is played.
func requestFor(method string) request {
	switch method {
	case "initialize":
		return func(context.Context, *mcp.ClientSession) error { return nil } // connecting has sent it
	case "server/discover":
		return sending((*mcp.ClientSession).Discover, &mcp.DiscoverParams{})
	case "tools/list":
		return sending((*mcp.ClientSession).ListTools, &mcp.ListToolsParams{})
	case "prompts/list":
		return sending((*mcp.ClientSession).ListPrompts, &mcp.ListPromptsParams{})
	case "resources/list":
		return sending((*mcp.ClientSession).ListResources, &mcp.ListResourcesParams{})
	case "resources/templates/list":
		return sending((*mcp.ClientSession).ListResourceTemplates, &mcp.ListResourceTemplatesParams{})
	case wire.CallTool:
		return sending((*mcp.ClientSession).CallTool, &mcp.CallToolParams{Name: "recorded"})
	case wire.GetPrompt:
		return sending((*mcp.ClientSession).GetPrompt, &mcp.GetPromptParams{Name: "recorded"})
	case wire.ReadResource:
		return sending((*mcp.ClientSession).ReadResource, &mcp.ReadResourceParams{URI: "recorded:"})
	case wire.Complete:
		return sending((*mcp.ClientSession).Complete, &mcp.CompleteParams{Ref: &mcp.CompleteReference{Type: "ref/prompt", Name: "recorded"}})
	}
	return nil
}

func sending[P, R any](send func(*mcp.ClientSession, context.Context, P) (R, error), params P) request {
	return func(ctx context.Context, session *mcp.ClientSession) error {
		_, err := send(session, ctx, params)
		return err
	}
}
