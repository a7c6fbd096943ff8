package pool

import (
	"context"
	"slices"

	"patchbay/backend/mask"
	"patchbay/backend/registry"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// prepare builds the request and records its arguments, which needs the session: its secrets and the
// tool's schema say what to mask. Its last act stores the call as running, so one that a kill leaves queued was not sent.
func (r *Running) prepare(ctx context.Context, s *session.Session) (session.Request, error) {
	request, onListed := r.Request, r.Options.OnListed
	prepared := session.Request{CallID: r.ID, Method: request.Method, Composed: request.Composed(), AsTask: request.AsTask, Timeout: r.Options.Timeout}
	schemaText := ""
	var listFailure error
	if name, _ := request.ToolCall(); name != "" {
		// A list that cannot be had is no reason not to call.
		var list *registry.List
		if request.ListFailed {
			list, _ = r.peer.catalog(registry.Tool)
		} else {
			list, listFailure = s.List(ctx, registry.Tool)
		}
		prepared.Tool = list.Find(name)
		if onListed != nil {
			onListed(prepared.Tool, listFailure)
		}
	} else if onListed != nil && request.NamesToolOrPrompt() {
		list, listFailure := s.List(ctx, request.Kind())
		onListed(list.Find(request.Name), listFailure)
	}
	if prepared.Tool != nil {
		schemaText = prepared.Tool.InputSchema
	}
	if name, _ := request.ToolCall(); name != "" && request.Unconfirmed {
		if err := stillHarmless(prepared.Tool, listFailure); err != nil {
			return prepared, err
		}
	}
	if tool := prepared.Tool; tool != nil && !request.Composed() {
		if tool.Rejected {
			return prepared, wire.Failf(wire.StageDiscovery, "the tool is rejected: %s", tool.BadHeader).
				WithHint("Correct the tool's schema. To call it regardless, use the composer or `patchbay send`.")
		}
		prepared.AsTask = request.AsTask || tool.TaskSupport == "required"
	}
	unmasked := request
	if request.Kind() == registry.Resource && wire.MaskPattern.MatchString(request.Name) {
		unmasked.Name = r.peer.listedURI(ctx, s, request.Name)
	}
	var err error
	for _, text := range []*string{&unmasked.Name, &unmasked.Arguments, &unmasked.Meta} {
		*text, err = r.peer.masks.Unmask(ctx, *text)
		if mask.NeedsValue(err) {
			return prepared, wire.AsFailure(err, wire.StageSettings)
		}
		if err != nil {
			return prepared, wire.AsFailure(err, wire.StageSecrets)
		}
	}
	if prepared.Params, err = unmasked.Params(); err != nil {
		return prepared, err
	}
	r.freshenSkills(ctx, s, prepared)
	return prepared, r.recordArguments(unmasked, schemaText, wire.Running)
}

func stillHarmless(tool *registry.Definition, listFailure error) error {
	const hint = "To send it all the same, choose Retry."
	switch {
	case tool == nil && listFailure != nil:
		return wire.Failf(wire.StageDiscovery, "the replay was not sent: the tool may be destructive, and the tools could not be listed (%v)", listFailure).WithHint(hint)
	case tool == nil:
		return wire.Failf(wire.StageDiscovery, "the replay was not sent: the server does not list this tool now, so it may be destructive").WithHint(hint)
	case tool.Destructive:
		return wire.Failf(wire.StageDiscovery, "the replay was not sent: the server now marks this tool as destructive").WithHint(hint)
	}
	return nil
}

// listedURI returns the URI behind one that the cached list or a saved tab has masked, if the server still lists just one such.
func (p *peer) listedURI(ctx context.Context, s *session.Session, masked string) string {
	list, err := s.List(ctx, registry.Resource)
	if err != nil {
		return masked
	}
	alike := slices.DeleteFunc(slices.Clone(list.Definitions), func(resource *registry.Definition) bool { return p.masks.Mask(resource.Name) != masked })
	if len(alike) != 1 {
		return masked
	}
	return alike[0].Name
}

func (r *Running) recordArguments(request Request, schemaText string, outcome wire.Outcome) error {
	r.peer.pool.servers.CatchUp()
	masker := r.Masker
	declare(masker, request, schemaText)
	arguments, meta, name := masker.Record(request.Arguments), masker.Record(request.Meta), masker.Record(request.Name)
	return r.record(func() error {
		maskedArguments, inArguments := arguments()
		maskedMeta, inMeta := meta()
		maskedName, inName := name()
		call := wire.Call{ID: r.ID, Arguments: maskedArguments, Meta: maskedMeta, Outcome: outcome}
		if maskedName != r.storedName {
			call.Name, r.storedName = maskedName, maskedName
		}
		return r.data.Store.Calls.SetArguments(call, slices.Concat(inArguments, inMeta, inName)...)
	})
}
