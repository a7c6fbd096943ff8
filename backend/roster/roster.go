// Package roster adds, edits, imports, exports and removes saved servers.
package roster

import (
	"context"
	"sync"

	"patchbay/backend/config"
	"patchbay/backend/datafolder"
	"patchbay/backend/pool"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/session"
)

// Pool is what this package asks of the pool.
type Pool interface {
	State(servers.Ref) pool.State
	CatalogRevision(servers.Ref) (string, error)
	Disconnect(servers.Ref)
	FollowRename(from, to string)
	ReleaseRemoved()
}

// Roster is the list of saved servers. It is safe for concurrent use.
type Roster struct {
	data    *datafolder.Folder
	servers *servers.Directory
	pool    Pool
	signIns *pool.SignIns

	removed sync.Map // of removedServer, by removal
}

// New returns a Roster.
func New(data *datafolder.Folder, directory *servers.Directory, p Pool, signIns *pool.SignIns) *Roster {
	return &Roster{data: data, servers: directory, pool: p, signIns: signIns}
}

// Server is a saved server, or a project's, and where its connection stands.
type Server struct {
	Definition config.Server // with masks in place of hidden values
	pool.State
	// Revision changes with the definition, and with the values behind its masks.
	Revision string
	// Generation differs from that of an earlier server of the same name.
	Generation string
	// CatalogRevision changes whenever Catalog would return something else.
	CatalogRevision string
	// Unapproved marks an imported command that the window has yet to ask about.
	Unapproved bool
	Project    *Membership // nil for a saved server
}

// List returns the saved servers in the order that they were added. It opens no secret.
func (r *Roster) List() ([]Server, error) {
	saved, err := r.data.Store.Servers.All()
	listed := make([]Server, len(saved))
	for i, server := range saved {
		ref := servers.SavedAs(server.Definition.Name)
		listed[i] = Server{Definition: server.Definition, State: r.pool.State(ref), Revision: server.Revision(), Unapproved: server.Unapproved}
		if listed[i].Generation, err = r.servers.LastRemoval(ref.Name); err != nil {
			return nil, err
		}
		if listed[i].CatalogRevision, err = r.pool.CatalogRevision(ref); err != nil {
			return nil, err
		}
	}
	return listed, err
}

// AddDemo saves the built-in server, unless it is saved, and returns its name.
func (r *Roster) AddDemo(ctx context.Context) (string, error) {
	saved, err := r.data.Store.Servers.All()
	if err != nil {
		return "", err
	}
	for _, server := range saved {
		if servers.IsDemo(server.Definition) {
			return server.Definition.Name, nil
		}
	}
	server, err := r.Parse(servers.DemoCommand)
	if err == nil {
		_, err = r.Save(ctx, Edit{Server: server})
	}
	return server.Name, err
}

// Reveal returns the value behind a mask in a saved server's definition, if the server still has
// the revision that was seen. A form would otherwise save a secret beside settings that it was never meant for.
func (r *Roster) Reveal(ctx context.Context, name, revision, mask string) (string, error) {
	saved, err := r.data.Store.Servers.Get(name)
	if err != nil {
		return "", err
	}
	if saved.Revision() != revision {
		return "", reject.Invalid("the saved secrets of %q now belong to other settings: open its form again to see them", name)
	}
	revealed, err := r.servers.Restore(ctx, saved, config.Server{URL: mask})
	return revealed.URL, err
}

// Editable returns a saved server's definition with masks for its secrets alone.
// It asks for no key: without one, what an earlier Patchbay has sealed stays masked.
func (r *Roster) Editable(name string) (config.Server, error) {
	saved, err := r.data.Store.Servers.Get(name)
	if err != nil {
		return config.Server{}, err
	}
	return saved.Definition.ShowHarmless(r.servers.HiddenAtHand(saved)), nil
}

// Link is what a restart would act on.
type Link struct {
	Connected bool `json:"connected"`
	Process   bool `json:"process"` // as against an address
}

// Link describes a server, saved or not.
func (r *Roster) Link(ref servers.Ref) (Link, error) {
	link := Link{Connected: r.pool.State(ref).Status == session.Connected, Process: r.servers.Masked(ref).Transport == config.Stdio}
	return link, r.servers.Check(ref)
}
