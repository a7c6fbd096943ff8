package inspect

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"

	"patchbay/backend/contract"
	"patchbay/backend/events"
	"patchbay/backend/memo"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// Against compares what a server lists now with a snapshot, for the kinds that
// the file holds, and its instructions if the file has those. Secrets are masked on both sides.
func (i *Inspector) Against(ctx context.Context, ref servers.Ref, snapshotPath string) ([]contract.Change, error) {
	snapshot, err := ReadDefinitions(snapshotPath)
	if err != nil {
		return nil, err
	}
	return i.against(ctx, ref, snapshot)
}

// AgainstAll is Against for a snapshot that must be whole: what it leaves out counts as empty.
func (i *Inspector) AgainstAll(ctx context.Context, ref servers.Ref, snapshotPath string) ([]contract.Change, error) {
	snapshot, err := ReadDefinitions(snapshotPath)
	if err != nil {
		return nil, err
	}
	for _, kind := range registry.Kinds {
		snapshot.Lists[kind] = cmp.Or(snapshot.Lists[kind], &registry.List{Kind: kind})
	}
	snapshot.Instructions = cmp.Or(snapshot.Instructions, new(""))
	return i.against(ctx, ref, snapshot)
}

// Between compares the definitions of one server with those of another, such as the same in another environment.
func (i *Inspector) Between(ctx context.Context, before, after servers.Ref) ([]contract.Change, error) {
	instructions, err := i.instructions(ctx, before)
	if err != nil {
		return nil, err
	}
	masks := i.pool.Masks(before)
	file := registry.File{Lists: map[registry.Kind]*registry.List{}, Instructions: new(masks.Mask(instructions))}
	for _, kind := range registry.Kinds {
		list, err := i.pool.List(ctx, before, kind)
		if err != nil {
			return nil, err
		}
		file.Lists[kind] = registry.ParseJSON(kind, masks.Mask(list.JSON()))
	}
	return i.against(ctx, after, file)
}

func (i *Inspector) against(ctx context.Context, ref servers.Ref, snapshot registry.File) ([]contract.Change, error) {
	masked := func(list *registry.List) *registry.List {
		return registry.ParseJSON(list.Kind, i.pool.Masks(ref).Mask(list.JSON()))
	}
	var changes []contract.Change
	for _, kind := range registry.Kinds {
		if snapshot.Lists[kind] == nil {
			continue
		}
		list, err := i.pool.List(ctx, ref, kind)
		if err != nil {
			return nil, err
		}
		changes = append(changes, contract.Compare(masked(snapshot.Lists[kind]), masked(list))...)
	}
	if snapshot.Instructions != nil {
		now, err := i.instructions(ctx, ref)
		if err != nil {
			return nil, err
		}
		masks := i.pool.Masks(ref)
		changes = append(changes, contract.CompareInstructions(masks.Mask(*snapshot.Instructions), masks.Mask(now))...)
	}
	contract.Sort(changes)
	return changes, nil
}

func (i *Inspector) instructions(ctx context.Context, ref servers.Ref) (text string, err error) {
	err = i.pool.WithSession(ctx, ref, wire.StageHandshake, func(s *session.Session) error {
		text = s.Info().Instructions
		return nil
	})
	return text, err
}

// FileAgainst compares a file of definitions with an earlier one, for the kinds that both hold.
func FileAgainst(path, snapshotPath string) ([]contract.Change, error) {
	file, err := registry.ReadFile(path)
	if err != nil {
		return nil, err
	}
	snapshot, err := ReadDefinitions(snapshotPath)
	if err != nil {
		return nil, err
	}
	var changes []contract.Change
	compared := false
	for _, kind := range registry.Kinds {
		if snapshot.Lists[kind] != nil && file.Lists[kind] != nil {
			changes = append(changes, contract.Compare(snapshot.Lists[kind], file.Lists[kind])...)
			compared = true
		}
	}
	if !compared {
		return nil, reject.Invalid("%s and %s hold different kinds of definition, so there is nothing to compare", path, snapshotPath)
	}
	if snapshot.Instructions != nil && file.Instructions != nil {
		changes = append(changes, contract.CompareInstructions(*snapshot.Instructions, *file.Instructions)...)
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
func (i *Inspector) Changes(server string) (LatestChanges, error) {
	at, err := i.data.Store.Servers.ListsChangedAt(server)
	if err != nil || at.IsZero() {
		return LatestChanges{}, err
	}
	// A list is saved a moment before its earlier form is, so the time alone does not tell what is compared.
	digest, err := i.data.Store.Servers.ListsDigest(server)
	if err != nil {
		return LatestChanges{}, err
	}
	type changesKey struct {
		server, digest string
		at             int64
	}
	return memo.Get(i.data.Memo, changesKey{server, digest, at.UnixMicro()}, func() (LatestChanges, int, error) {
		latest, size := LatestChanges{At: at}, 0
		for _, kind := range registry.Kinds {
			earlier, now, err := i.cachedVersions(server, string(kind))
			if err != nil {
				return latest, 0, err
			}
			size += len(earlier) + len(now)
			latest.Changes = append(latest.Changes, contract.Compare(registry.ParseJSON(kind, earlier), registry.ParseJSON(kind, now))...)
		}
		earlier, now, err := i.cachedVersions(server, contract.InstructionsKey)
		if err != nil {
			return latest, 0, err
		}
		size += len(earlier) + len(now)
		latest.Changes = append(latest.Changes, contract.CompareInstructions(gjson.Parse(earlier).Str, gjson.Parse(now).Str)...)
		contract.Sort(latest.Changes)
		return latest, size, nil
	})
}

// cachedVersions returns the JSON that was cached under a key and what is now. Both are "" if it has not changed.
func (i *Inspector) cachedVersions(server, key string) (earlier, now string, err error) {
	earlier, err = i.data.Store.Servers.EarlierList(server, key)
	if err != nil || earlier == "" {
		return "", "", err
	}
	cached, err := i.data.Store.Servers.List(server, key)
	return earlier, cached.Entries, err
}

// DismissChanges makes the server's present definitions those to compare with.
func (i *Inspector) DismissChanges(server string) error {
	defer i.data.Events.Changed(events.Servers)
	return i.data.Store.Servers.ForgetEarlierLists(server)
}

// Snapshot returns a server's definitions in a form that changes only when they
// do: sorted by name, a value to a line, each otherwise as it was sent.
func (i *Inspector) Snapshot(ctx context.Context, ref servers.Ref) (string, error) {
	instructions, err := i.instructions(ctx, ref)
	if err != nil {
		return "", err
	}
	// Empty instructions are written too, so that adding some is a change.
	members := []string{"server", wire.Quote(ref.ShortName()), "instructions", wire.Quote(instructions)}
	for _, kind := range registry.Kinds {
		list, err := i.pool.List(ctx, ref, kind)
		if err != nil {
			return "", err
		}
		if kind == registry.Skill && !i.pool.State(ref).Info.HasSkills() {
			continue
		}
		sorted := registry.List{Definitions: slices.SortedFunc(slices.Values(list.Definitions), func(a, b *registry.Definition) int {
			return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Raw, b.Raw))
		})}
		members = append(members, kind.Member(), sorted.JSON())
	}
	laidOut := pretty.PrettyOptions([]byte(wire.Object(members...)), &pretty.Options{Indent: "  "})
	return i.pool.Masks(ref).Mask(string(laidOut)), nil
}
