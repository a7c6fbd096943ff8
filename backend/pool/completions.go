package pool

import (
	"context"

	"github.com/tidwall/gjson"

	"patchbay/backend/registry"
	"patchbay/backend/secret"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// Completion asks for values of one argument of a prompt or a template.
type Completion struct {
	Server    string        `json:"server"`
	Kind      registry.Kind `json:"kind"`
	Name      string        `json:"name"`
	Argument  string        `json:"argument"`
	Value     string        `json:"value"`     // what has been typed of it
	Arguments string        `json:"arguments"` // the draft, whose other values narrow the choice
}

// Complete returns the server's suggestions. It is no call: the wire log has
// it, and the history is spared an entry for each key.
func (p *Pool) Complete(ctx context.Context, ref servers.Ref, request Completion) (values []string, err error) {
	peer, err := p.peerToUse(ref)
	if err != nil {
		return nil, err
	}
	var earlier []string
	for name, value := range gjson.Parse(request.Arguments).ForEach {
		if name.Str != request.Argument && value.Str != "" {
			earlier = append(earlier, name.Str, wire.Quote(value.Str))
		}
	}
	marks := peer.masks.Marks()(request.Name)
	if IsSecretField(marks, request.Argument) {
		return nil, nil // or each start of it would be logged
	}
	peer.masks.Declare(peer.masks.Masker(marks).Declared(request.Arguments, nil))
	err = peer.link.With(ctx, func(s *session.Session) (err error) {
		values, err = s.Complete(ctx, request.Kind, request.Name, request.Argument, request.Value, wire.Object(earlier...))
		return err
	})
	if err != nil {
		return nil, peer.explain(err, wire.StageCall)
	}
	return values, nil
}

// IsSecretField reports whether an argument is a secret by its name alone.
func IsSecretField(marks store.Marks, name string) bool {
	mark := marks.Of(name)
	return mark == store.Hidden || mark == store.Auto && secret.Name(name)
}
