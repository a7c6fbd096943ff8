package session

import (
	"context"
	"net/http"

	"github.com/tidwall/gjson"

	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

// requestRound sends one round of a call. If the server refuses a tool's headers, its schema
// may have changed: the tools are listed again, and the round is sent once more.
func (s *Session) requestRound(current *call, params string) (*wire.Reply, error) {
	first := newExchange(current, s.rpc.pending.nextID(), current.method)
	reply, err := s.rpc.requestAs(current.ctx, first, params)
	if err != nil || current.method != wire.CallTool || !s.rpc.mirrors() || !refusedForHeaders(first, reply) {
		return reply, err
	}
	name := gjson.Get(params, "name").Str
	// Another call may have listed them since this one was prepared.
	s.lists.doubt(registry.Tool, func(tools *registry.List) bool { return tools.Find(name) == current.tool })
	tools, listFailure := s.List(current.ctx, registry.Tool)
	if current.ctx.Err() != nil {
		return nil, context.Cause(current.ctx)
	}
	tool := tools.Find(name)
	if listFailure != nil || tool == nil || tool.Rejected {
		s.rpc.log(current, wire.Note, "The server refused the call's headers. Listing its tools again gave no usable definition, so the call is not sent again.")
		return reply, nil
	}
	s.rpc.log(current, wire.Note, "The server refused the call's headers without running it. It is sent once more, by the tool's present definition.")
	current.tool = tool
	return s.rpc.request(current.ctx, current, current.method, params)
}

// refusedForHeaders wants the status as well as the code. With any other, the error may be one that the tool met as it ran.
func refusedForHeaders(request *exchange, reply *wire.Reply) bool {
	response := request.response.Load()
	return reply.Code() == wire.CodeHeaderMismatch && response != nil && response.Status == http.StatusBadRequest
}
