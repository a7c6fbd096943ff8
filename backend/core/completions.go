package core

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/mask"
	"patchbay/backend/registry"
	"patchbay/backend/secret"
	"patchbay/backend/session"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// Completion asks for values of one argument of a prompt or a template.
type Completion struct {
	Server    string        `json:"server"`
	Kind      registry.Kind `json:"kind" ts_type:"string"`
	Name      string        `json:"name"`
	Argument  string        `json:"argument"`
	Value     string        `json:"value"`     // what has been typed of it
	Arguments string        `json:"arguments"` // the draft, whose other values narrow the choice
}

// Complete returns the server's suggestions. It is no call: the wire log has
// it, and the history is spared an entry for each key.
func (c *Core) Complete(ctx context.Context, request Completion) (values []string, err error) {
	p, err := c.knownPeer(request.Server)
	if err != nil {
		return nil, err
	}
	var earlier []string
	for name, value := range gjson.Parse(request.Arguments).ForEach {
		if name.Str != request.Argument && value.Str != "" {
			earlier = append(earlier, name.Str, wire.Quote(value.Str))
		}
	}
	marks := p.marks()(request.Name)
	if isSecretField(marks, request.Argument) {
		return nil, nil // or each start of it would be logged
	}
	p.masks.Declare(p.masks.Masker(marks).Declared(request.Arguments, nil))
	err = p.link.With(ctx, func(s *session.Session) (err error) {
		values, err = s.Complete(ctx, request.Kind, request.Name, request.Argument, request.Value, wire.Object(earlier...))
		return err
	})
	if err != nil {
		return nil, p.explain(err, wire.StageCall)
	}
	return values, nil
}

func isSecretField(marks store.Marks, name string) bool {
	mark := marks.Of(name)
	return mark == MarkSecret || mark == MarkAuto && secret.Name(name)
}

// maskCompletions hides a field that has become a secret in the completions that
// were logged for its prompt or template, and reports whether any had it. Those
// hold each start of its value, which no search for the value would find.
func (p *peer) maskCompletions(subject, field string) (changed bool, err error) {
	type exchange struct {
		masker  *mask.Masker
		ofField bool
	}
	marks := p.marks()(subject)
	if !isSecretField(marks, field) {
		return false, nil
	}
	asked := map[string]exchange{} // by the request's id
	hidden := wire.Quote(wire.Mask(field))
	err = p.core.store.RewriteCompletions(p.name, func(frame wire.Frame) string {
		body := frame.Body
		if frame.Direction == wire.Out {
			delete(asked, frame.RPCID) // each session counts anew
			params := gjson.Get(body, "params")
			if cmp.Or(params.Get("ref.name").Str, params.Get("ref.uri").Str) == subject {
				masker := p.masks.Masker(marks)
				masker.Declare(params.Get("context").Raw, nil)
				asked[frame.RPCID] = exchange{masker, strings.EqualFold(params.Get("argument.name").Str, field)}
			}
		}
		about, concerned := asked[frame.RPCID]
		if !concerned {
			return body
		}
		if about.ofField {
			body = replaceValue(body, "params.argument.value", hidden)
			suggested := gjson.Get(body, "result.completion.values").Array()
			body = replaceValue(body, "result.completion.values", wire.Array(slices.Repeat([]string{hidden}, len(suggested))))
		}
		body = about.masker.Mask(body)
		changed = changed || body != frame.Body
		return body
	})
	return changed, err
}

// replaceValue changes what JSON has at a path, if it has anything there, and keeps its other bytes.
func replaceValue(text, path, value string) string {
	old := gjson.Get(text, path)
	if !old.Exists() || old.Raw == `""` {
		return text
	}
	return text[:old.Index] + value + text[old.Index+len(old.Raw):]
}
