package session

import (
	"fmt"

	"github.com/tidwall/gjson"

	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

const mostPages = 10_000

// listing is how the protocol lists one kind.
type listing struct{ method, member, capability string }

var listings = map[registry.Kind]listing{
	registry.Tool:     {"tools/list", "tools", "tools"},
	registry.Resource: {"resources/list", "resources", "resources"},
	registry.Template: {"resources/templates/list", "resourceTemplates", "resources"},
	registry.Prompt:   {"prompts/list", "prompts", "prompts"},
}

func (s *Session) fetchPages(kind registry.Kind) (*registry.List, error) {
	how := listings[kind]
	declared := s.Info().Capabilities.Get(how.capability).Exists()
	var entries []gjson.Result
	var warnings []string
	var err error
	warn := func(fault wire.FaultKind, text string) {
		warnings = append(warnings, text)
		s.blame(nil, fault, how.method, text)
	}
	seen := map[string]bool{}
	// Tools are tried regardless: forgetting to declare them is a common slip.
	for cursor := ""; declared || kind == registry.Tool; {
		var page map[string]gjson.Result
		if page, err = s.fetchPage(how, cursor, declared); err != nil {
			err = wire.AsFailure(err, wire.StageDiscovery)
			break
		}
		entries = append(entries, page[how.member].Array()...)
		next := page["nextCursor"]
		if cursor = next.Raw; next.Type == gjson.Null {
			break
		}
		if seen[cursor] {
			warn(wire.CursorLoop, fmt.Sprintf("%s repeated the cursor %s, so paging stopped there.", how.method, wire.Clip(cursor, 80)))
			break
		}
		if seen[cursor] = true; len(seen) == mostPages {
			err = wire.Failf(wire.StageDiscovery, "%s has more than the limit of 10,000 pages", how.method)
			break
		}
	}
	if !declared && len(entries) > 0 {
		warn(wire.UndeclaredCapability, fmt.Sprintf("The server lists %s but does not declare that capability, so most hosts will not ask for them.", how.capability))
	}
	switch {
	case err == nil || s.life.Err() != nil:
	case declared && len(seen) < mostPages && s.serversDoing(err):
		warn(wire.UnservedCapability, "The list is incomplete: "+err.Error()+".")
	default:
		warn("", "The list is incomplete: "+err.Error()+".")
	}
	list := registry.Parse(kind, entries)
	list.Warnings, list.Partial = warnings, err != nil
	if s.mirrors() {
		list.RejectBadHeaders()
	}
	return list, err
}

func (s *Session) fetchPage(how listing, cursor string, declared bool) (map[string]gjson.Result, error) {
	limit := s.setup.Server.CallTimeout()
	ctx, cancel := within(s.life, limit, timedOut(wire.StageDiscovery, how.method, limit))
	defer cancel()
	reply, err := s.request(ctx, nil, how.method, wire.Object("cursor", cursor))
	switch {
	case err != nil:
		return nil, err
	// No capability says whether a server with resources has templates.
	case reply.IsError && !declared, reply.Code() == wire.CodeMethodNotFound && how == listings[registry.Template]:
		return nil, nil
	case reply.IsError:
		failure := wire.Failf(wire.StageDiscovery, "the server answered %s with an error: %s", how.method, wire.DescribeError(reply.Value))
		failure.Refused = true
		return nil, failure
	}
	page := reply.Value.Map()
	if declared && !page[how.member].IsArray() {
		return nil, wire.Failf(wire.StageDiscovery, "the server's reply to %s has no %q array", how.method, how.member)
	}
	return page, nil
}
