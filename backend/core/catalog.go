package core

import (
	"context"
	"errors"
	"strconv"
	"sync"

	"github.com/tidwall/gjson"

	"patchbay/backend/registry"
	"patchbay/backend/session"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// cachedLists is the store's copy of a server's lists, parsed.
type cachedLists struct {
	digest string
	lists  map[registry.Kind]*registry.List

	saving sync.Mutex
}

// List connects if need be and returns what the server lists now. With an
// error it may also return the pages that came before it.
func (c *Core) List(ctx context.Context, server string, kind registry.Kind) (list *registry.List, err error) {
	p, err := c.knownPeer(server)
	if err != nil {
		return nil, err
	}
	err = p.withSession(ctx, func(s *session.Session) (err error) {
		list, err = s.List(ctx, kind)
		return err
	})
	return list, p.outcome(err, wire.StageDiscovery)
}

// Catalog returns the session's list, or else the cached one. It starts no
// server and opens no secret.
func (c *Core) Catalog(server string, kind registry.Kind) (*registry.List, error) {
	if kind == registry.Tool && c.isLocal(server) {
		return localTools(), nil
	}
	return c.peer(server).catalog(kind)
}

// Definition finds one entry of the Catalog.
func (c *Core) Definition(server string, kind registry.Kind, name string) (*registry.Definition, error) {
	list, err := c.Catalog(server, kind)
	definition := list.Find(name)
	switch {
	case err != nil || definition != nil:
		return definition, err
	case list.Partial:
		return nil, notFound("%s failed to list its %ss", server, kind)
	case len(list.Definitions) == 0 && !c.peer(server).everListed(kind):
		return nil, notFound("the %ss of %s are not known, since it has not listed them here", kind, server)
	}
	return nil, notFound("%s lists no %s called %q", server, kind, name)
}

// everListed tells an empty list from none, as of a server that only a recording or a tap names.
func (p *peer) everListed(kind registry.Kind) bool {
	_, err := p.core.store.List(p.name, string(kind))
	return err == nil || p.hasListed(kind)
}

func (p *peer) catalog(kind registry.Kind) (*registry.List, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if list := p.lists[kind]; list != nil {
		return list, nil
	}
	digest, err := p.core.store.ListsDigest(p.name)
	if err != nil {
		return nil, err
	}
	if p.cached.lists == nil || p.cached.digest != digest {
		p.cached.digest, p.cached.lists = digest, map[registry.Kind]*registry.List{}
	}
	if p.cached.lists[kind] == nil {
		stored, err := p.core.store.List(p.name, string(kind))
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
		list := parseList(kind, stored.Entries)
		list.Warnings, p.cached.lists[kind] = stored.Warnings, list
	}
	return p.cached.lists[kind], nil
}

// knownSchema returns the input schema in the catalog, or "".
func (p *peer) knownSchema(kind registry.Kind, name string) string {
	list, _ := p.catalog(kind)
	if definition := list.Find(name); definition != nil {
		return definition.InputSchema
	}
	return ""
}

func (p *peer) catalogRevision() (string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	revision := strconv.Itoa(p.listings)
	if len(p.lists) == len(registry.Kinds) {
		return revision, nil
	}
	digest, err := p.core.store.ListsDigest(p.name)
	return revision + "." + digest, err
}

// listed takes a list from the session.
func (p *peer) listed(list *registry.List) {
	p.mu.Lock()
	if p.lists != nil {
		p.lists[list.Kind] = list
	}
	p.listings++
	delete(p.cached.lists, list.Kind)
	p.mu.Unlock()
	p.core.events.publish(ServersChanged, 0)
}

// cache keeps a list for the tree of a disconnected server.
func (p *peer) cache(list *registry.List) {
	p.mu.Lock()
	connection := p.openedAs
	p.mu.Unlock()
	if connection == nil || list.Partial {
		return
	}
	stored := store.List{Entries: p.masks.Mask(list.JSON())}
	for _, warning := range list.Warnings {
		stored.Warnings = append(stored.Warnings, p.masks.Mask(warning))
	}
	p.cached.saving.Lock()
	defer p.cached.saving.Unlock()
	replaced, err := p.core.store.SaveList(p.name, string(list.Kind), stored)
	if err == nil && replaced != "" { // only a cache: the next connection lists afresh
		p.keepEarlier(list.Kind, replaced, stored.Entries)
	}
}

func parseList(kind registry.Kind, entries string) *registry.List {
	return registry.Parse(kind, gjson.Parse(entries).Array())
}
