package fuzzrun

import (
	"context"
	"slices"

	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

// mostResources are read. They take no input, so more would show little more.
const mostResources = 30

// subjects returns what may be called, and the names of the tools that may not.
func (f *Fuzzer) subjects(ctx context.Context, ref servers.Ref, options Options) (subjects []*registry.Definition, leftOut []string, err error) {
	leftOut = []string{}
	var names []string
	for _, kind := range []registry.Kind{registry.Tool, registry.Resource, registry.Template, registry.Prompt} {
		list, err := f.pool.List(ctx, ref, kind)
		if err != nil && kind == registry.Tool { // any other list is for `check` to complain of
			return nil, leftOut, err
		} else if list == nil {
			continue
		}
		count := 0
		for _, definition := range list.Definitions {
			names = append(names, definition.Name)
			// A call names a tool, so of two with one name neither's hint can be trusted.
			isBarred := func(other *registry.Definition) bool {
				return other.Name == definition.Name && !other.MayRunUnasked(options.Allow)
			}
			switch {
			case len(options.Only) > 0 && !registry.MatchesAny(options.Only, definition.Name), list.Find(definition.Name) != definition, definition.Name == "", definition.Rejected:
			case kind == registry.Tool && slices.ContainsFunc(list.Definitions, isBarred):
				leftOut = append(leftOut, f.pool.Masks(ref).Mask(definition.Name))
			case kind != registry.Resource || count < mostResources:
				subjects, count = append(subjects, definition), count+1
			}
		}
	}
	for _, glob := range slices.Concat(options.Only, options.Allow) {
		if !options.IsShared && !slices.ContainsFunc(names, func(name string) bool { return registry.Matches(glob, name) }) {
			return nil, leftOut, reject.Invalid("nothing that the server lists matches %s", wire.Quote(glob))
		}
	}
	return subjects, leftOut, nil
}
