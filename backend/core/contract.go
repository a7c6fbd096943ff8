package core

import (
	"context"
	"time"

	"patchbay/backend/contract"
	"patchbay/backend/registry"
)

// Against compares what a server lists now with a snapshot, for the kinds that
// the file holds. Secrets are masked on both sides.
func (c *Core) Against(ctx context.Context, server, snapshotPath string) ([]contract.Change, error) {
	snapshot, _, err := readDefinitions(snapshotPath)
	if err != nil {
		return nil, err
	}
	if len(snapshot) == 0 {
		return nil, notDefinitions(snapshotPath)
	}
	masked := func(list *registry.List) *registry.List {
		return parseList(list.Kind, c.peer(server).masks.Mask(list.JSON()))
	}
	var changes []contract.Change
	for _, kind := range registry.Kinds {
		if snapshot[kind] == nil {
			continue
		}
		list, err := c.List(ctx, server, kind)
		if err != nil {
			return nil, err
		}
		changes = append(changes, contract.Compare(masked(snapshot[kind]), masked(list))...)
	}
	contract.Sort(changes)
	return changes, nil
}

// FileAgainst compares a file of definitions with an earlier one, for the kinds that both hold.
func FileAgainst(path, snapshotPath string) ([]contract.Change, error) {
	lists, _, err := readDefinitions(path)
	if err != nil {
		return nil, err
	}
	snapshot, _, err := readDefinitions(snapshotPath)
	if err != nil {
		return nil, err
	}
	if len(snapshot) == 0 {
		return nil, notDefinitions(snapshotPath)
	}
	var changes []contract.Change
	compared := false
	for _, kind := range registry.Kinds {
		if snapshot[kind] != nil && lists[kind] != nil {
			changes, compared = append(changes, contract.Compare(snapshot[kind], lists[kind])...), true
		}
	}
	if !compared {
		return nil, invalid("%s and %s hold different kinds of definition, so there is nothing to compare", path, snapshotPath)
	}
	contract.Sort(changes)
	return changes, nil
}

// LatestChanges is how a saved server's definitions differ from those at the
// last dismissal, or else from the first that it listed.
type LatestChanges struct {
	At      time.Time
	Changes []contract.Change
}

// Changes returns a server's latest changes. It starts no server.
func (c *Core) Changes(server string) (LatestChanges, error) {
	// Between a list's saving and the keeping of its earlier form, the two do not belong together.
	saving := &c.peer(server).cached.saving
	saving.Lock()
	defer saving.Unlock()
	at, err := c.store.ListsChangedAt(server)
	if err != nil || at.IsZero() {
		return LatestChanges{}, err
	}
	type changesKey struct {
		server string
		at     int64
	}
	return cached(&c.bodies, changesKey{server, at.UnixMicro()}, func() (LatestChanges, int, error) {
		latest, size := LatestChanges{At: at}, 0
		for _, kind := range registry.Kinds {
			earlier, err := c.store.EarlierList(server, string(kind))
			if err != nil {
				return latest, 0, err
			} else if earlier == "" {
				continue
			}
			now, err := c.store.List(server, string(kind))
			if err != nil {
				return latest, 0, err
			}
			size += len(earlier) + len(now.Entries)
			latest.Changes = append(latest.Changes, contract.Compare(parseList(kind, earlier), parseList(kind, now.Entries))...)
		}
		contract.Sort(latest.Changes)
		return latest, size, nil
	})
}

// DismissChanges makes the server's present definitions those to compare with.
func (c *Core) DismissChanges(server string) error {
	defer c.events.publish(ServersChanged, 0)
	return c.store.ForgetEarlierLists(server)
}

// keepEarlier notes what a list was before its first change since the last dismissal.
func (p *peer) keepEarlier(kind registry.Kind, before, after string) {
	if !contract.Differ(parseList(kind, before), parseList(kind, after)) {
		return
	}
	if p.core.store.KeepEarlierList(p.name, string(kind), before) == nil {
		p.core.events.publish(ServersChanged, 0)
	}
}
