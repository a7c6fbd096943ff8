package pool

import (
	"context"
	"errors"
	"maps"
	"strconv"
	"sync"

	"patchbay/backend/contract"
	"patchbay/backend/events"
	"patchbay/backend/flow"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// cachedLists is the store's copy of a server's lists, parsed.
type cachedLists struct {
	digest string
	lists  map[registry.Kind]*registry.List
}

// List connects if need be and returns what the server lists now. With an
// error it may also return the pages that came before it.
func (p *Pool) List(ctx context.Context, ref servers.Ref, kind registry.Kind) (list *registry.List, err error) {
	err = p.WithSession(ctx, ref, wire.StageDiscovery, func(s *session.Session) (err error) {
		list, err = s.List(ctx, kind)
		return err
	})
	return list, err
}

// Freshen lists again those of the kinds whose ttlMs has passed. It starts no server.
func (p *Pool) Freshen(ctx context.Context, ref servers.Ref, kinds ...registry.Kind) {
	s := p.OpenSession(ref)
	if s == nil {
		return
	}
	for _, kind := range kinds {
		s.Freshen(ctx, kind)
	}
}

// Catalog returns the session's list, or else the cached one. It starts no
// server and opens no secret.
func (p *Pool) Catalog(ref servers.Ref, kind registry.Kind) (*registry.List, error) {
	if kind == registry.Tool && ref.Origin == servers.Local {
		return LocalTools(), nil
	}
	return p.peer(ref).catalog(kind)
}

// LocalTools is the catalog of the tools that a flow has without any server.
var LocalTools = sync.OnceValue(func() *registry.List { return registry.ParseJSON(registry.Tool, flow.LocalTools) })

// Definition finds one entry of the Catalog.
func (p *Pool) Definition(ref servers.Ref, kind registry.Kind, name string) (*registry.Definition, error) {
	list, err := p.Catalog(ref, kind)
	definition := list.Find(name)
	switch {
	case err != nil || definition != nil:
		return definition, err
	case list.Partial:
		return nil, reject.NotFound("%s failed to list its %ss", ref, kind)
	case ref.Origin == servers.Saved && !p.servers.IsSaved(ref.Name) && p.servers.WasRemoved(ref.Name):
		return nil, reject.NotFound("the server %s has been removed", ref)
	case len(list.Definitions) == 0 && !p.everListed(ref, kind):
		return nil, reject.NotFound("the %ss of %s are not known, since it has not listed them here", kind, ref)
	}
	return nil, reject.NotFound("%s lists no %s called %q", ref, kind, name)
}

// everListed tells an empty list from none, as of a server that only a recording or a tap names.
func (p *Pool) everListed(ref servers.Ref, kind registry.Kind) bool {
	_, err := p.data.Store.Servers.List(ref.String(), string(kind))
	return err == nil || p.HasListed(ref, kind)
}

// HasListed reports whether the Catalog is the present session's, and not a cached one.
func (p *Pool) HasListed(ref servers.Ref, kind registry.Kind) bool {
	peer := p.peer(ref)
	peer.mu.Lock()
	defer peer.mu.Unlock()
	return peer.lists[kind] != nil
}

// CatalogRevision changes whenever Catalog would return something else.
func (p *Pool) CatalogRevision(ref servers.Ref) (string, error) {
	peer := p.peer(ref)
	peer.mu.Lock()
	revision, allLive := strconv.FormatInt(peer.listing, 10), len(peer.lists) == len(registry.Kinds)
	peer.mu.Unlock()
	if allLive {
		return revision, nil
	}
	digest, err := peer.cacheDigest()
	return revision + "." + digest, err
}

// cacheDigest changes with the lists that stand for a server until it connects. A project's server has its snapshot for them.
func (p *peer) cacheDigest() (string, error) {
	if path := p.ref.Snapshot(); path != "" {
		return p.ref.Environment + "." + servers.Stamp(path), nil
	}
	return p.data.Store.Servers.ListsDigest(p.ref.String())
}

func (p *peer) catalog(kind registry.Kind) (*registry.List, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if list := p.lists[kind]; list != nil {
		return list, nil
	}
	digest, err := p.cacheDigest()
	if err != nil {
		return nil, err
	}
	if p.cached.lists == nil || p.cached.digest != digest {
		p.cached.digest, p.cached.lists = digest, map[registry.Kind]*registry.List{}
		if servers.Stamp(p.ref.Snapshot()) != "" {
			snapshot, _ := registry.ReadFile(p.ref.Snapshot()) // the project's tests report a bad one
			maps.Copy(p.cached.lists, snapshot.Lists)
		}
	}
	if p.cached.lists[kind] == nil {
		stored, err := p.data.Store.Servers.List(p.ref.String(), string(kind))
		if err != nil && !errors.Is(err, reject.ErrNotFound) {
			return nil, err
		}
		list := registry.ParseJSON(kind, stored.Entries)
		list.Warnings = stored.Warnings
		p.cached.lists[kind] = list
	}
	return p.cached.lists[kind], nil
}

// Relisted returns a channel that is closed when the server has next listed anything.
func (p *Pool) Relisted(ref servers.Ref) <-chan struct{} {
	peer := p.peer(ref)
	peer.mu.Lock()
	defer peer.mu.Unlock()
	if peer.relisted == nil {
		peer.relisted = make(chan struct{})
	}
	return peer.relisted
}

// listed takes a list from the session.
func (p *peer) listed(list *registry.List) {
	p.mu.Lock()
	if before := p.lists[list.Kind]; before != nil && list.Kind == registry.Skill {
		p.observer.Skills.Relisted(before, list)
	}
	if p.lists != nil {
		p.lists[list.Kind] = list
	}
	p.listing = p.pool.listings.Add(1)
	p.cached.lists = nil
	if p.relisted != nil {
		close(p.relisted)
		p.relisted = nil
	}
	p.mu.Unlock()
	p.data.Events.Changed(events.Servers)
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
	p.saving.Lock()
	defer p.saving.Unlock()
	replaced, err := p.data.Store.Servers.SaveList(p.ref.String(), string(list.Kind), stored)
	if err == nil && replaced != "" { // only a cache: the next connection lists afresh
		p.keepEarlier(list.Kind, replaced, stored.Entries)
	}
}

// keepEarlier notes what a list was before its first change since the last dismissal.
func (p *peer) keepEarlier(kind registry.Kind, before, after string) {
	if !contract.Differ(registry.ParseJSON(kind, before), registry.ParseJSON(kind, after)) {
		return
	}
	if p.data.Store.Servers.KeepEarlierList(p.ref.String(), string(kind), before) == nil {
		p.data.Events.Changed(events.Servers)
	}
}

// ListedTools returns nil unless the present connection has listed them all.
func (p *Pool) ListedTools(ref servers.Ref) *registry.List {
	if !p.HasListed(ref, registry.Tool) {
		return nil
	}
	list, err := p.Catalog(ref, registry.Tool)
	if err != nil || list.Partial {
		return nil
	}
	return list
}
