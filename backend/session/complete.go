package session

import (
	"context"

	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

// Complete returns the server's suggestions for an argument of a prompt or a
// template. earlier is a JSON object of the arguments already given.
func (s *Session) Complete(ctx context.Context, kind registry.Kind, name, argument, value, earlier string) ([]string, error) {
	// The capability is younger than the method.
	if s.rpc.speaks(wire.Revision20250326) && !s.Info().Capabilities.Get("completions").Exists() {
		return nil, nil
	}
	reference := wire.Object("type", `"ref/prompt"`, "name", wire.Quote(name))
	if kind == registry.Template {
		reference = wire.Object("type", `"ref/resource"`, "uri", wire.Quote(name))
	}
	params := wire.Object("ref", reference, "argument", wire.Object("name", wire.Quote(argument), "value", wire.Quote(value)))
	if s.rpc.speaks(wire.Revision20250618) && earlier != "{}" {
		params = wire.Set(params, "context", wire.Object("arguments", earlier))
	}
	ctx, cancel := within(ctx, s.setup.Server.CallTimeout(), context.DeadlineExceeded)
	defer cancel()
	reply, err := s.rpc.request(ctx, nil, wire.Complete, params)
	if err != nil || reply.IsError { // the wire log shows the error; typing goes on
		return nil, err
	}
	return wire.Strings(reply.Value.Get("completion.values")), nil
}
