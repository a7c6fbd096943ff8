// Package describe explains a server's tools to whoever calls them, and writes the documentation for its users.
package describe

import (
	"context"
	"slices"

	"patchbay/backend/manual"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/suggest"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// Pool is what this package asks of the pool.
type Pool interface {
	List(context.Context, servers.Ref, registry.Kind) (*registry.List, error)
	WithSession(context.Context, servers.Ref, wire.Stage, func(*session.Session) error) error
	Masks(servers.Ref) pool.Masks
}

// Describer is safe for concurrent use.
type Describer struct {
	servers *servers.Directory
	pool    Pool
}

// New returns a Describer.
func New(directory *servers.Directory, p Pool) *Describer {
	return &Describer{servers: directory, pool: p}
}

// Route is how a command line reaches a server.
type Route struct {
	Operand string
	Flags   []string // each as --name or --name=value
}

// Tools describes the tool of a list that has a name or, with no name, all of them. Secrets appear as masks.
func (d *Describer) Tools(ref servers.Ref, tools *registry.List, name string, route Route) ([]manual.Entry, error) {
	chosen := tools.Definitions
	if name != "" {
		if chosen = []*registry.Definition{tools.Find(name)}; chosen[0] == nil {
			return nil, reject.NotFound("%s lists no tool called %q%s", ref, name, suggest.After(name, tools.Names()))
		}
	}
	mask := d.pool.Masks(ref).Log().Mask
	route = Route{Operand: mask(route.Operand), Flags: xslices.Map(route.Flags, mask)}
	masked := registry.ParseJSON(registry.Tool, d.pool.Masks(ref).Mask((&registry.List{Definitions: chosen}).JSON()))
	if slices.ContainsFunc(chosen, func(tool *registry.Definition) bool { return tool.Rejected }) {
		masked.RejectBadHeaders()
	}
	return xslices.Map(masked.Definitions, func(tool *registry.Definition) manual.Entry {
		entry := manual.NewEntry(tool)
		entry.Command = route.command(entry)
		return entry
	}), nil
}
