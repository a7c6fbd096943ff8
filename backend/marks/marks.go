// Package marks shows what the history hides in a call, and lets the user say which names are secret.
package marks

import (
	"context"
	"errors"
	"slices"
	"strings"

	"patchbay/backend/datafolder"
	"patchbay/backend/mask"
	"patchbay/backend/pool"
	"patchbay/backend/reject"
	"patchbay/backend/secret"
	"patchbay/backend/servers"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// Drafts is what this package asks of the unsent arguments.
type Drafts interface {
	SealSecret(ctx context.Context, ref servers.Ref, name string) (sealed bool, err error)
}

// Pool is what this package asks of the pool.
type Pool interface {
	Masks(servers.Ref) pool.Masks
	DropHeld(outdated func(id int64) bool)
}

// Marker keeps the marks, and the history in line with them. It is safe for concurrent use.
type Marker struct {
	data    *datafolder.Folder
	servers *servers.Directory
	pool    Pool
	drafts  Drafts
}

// New returns a Marker.
func New(data *datafolder.Folder, directory *servers.Directory, p Pool, drafts Drafts) *Marker {
	return &Marker{data: data, servers: directory, pool: p, drafts: drafts}
}

// All returns the names that are marked for each of a server's tools, prompts
// and templates. Those under "" are for its resources and other requests.
func (m *Marker) All(server string) (map[string]store.Marks, error) {
	return m.data.Store.Secrets.Marks(server)
}

// toolOf returns the server and the tool whose marks hold for a past call.
func (m *Marker) toolOf(callID int64) (server, tool string, err error) {
	call, err := m.data.Store.Calls.Get(callID)
	request := pool.RequestOf(call.Call)
	_, tool = request.Subject()
	return call.Server, tool, err
}

// Of returns the mark that a name has for the tool of a past call.
func (m *Marker) Of(callID int64, name string) (store.Mark, error) {
	server, tool, err := m.toolOf(callID)
	if err != nil {
		return store.Auto, err
	}
	byTool, err := m.data.Store.Secrets.Marks(server)
	return byTool[tool].Of(name), err
}

// SetInCall is Set for the tool of a past call.
func (m *Marker) SetInCall(ctx context.Context, callID int64, name string, mark store.Mark) (changed int, err error) {
	server, tool, err := m.toolOf(callID)
	if err != nil {
		return 0, err
	}
	return m.Set(ctx, m.servers.Named(server), tool, name, mark)
}

// SetFromOverrides remembers, for a request's tool, this run's marks of the names in its
// arguments. It returns how many past calls that changed.
func (m *Marker) SetFromOverrides(ctx context.Context, ref servers.Ref, request pool.Request) (changed int, err error) {
	_, tool := request.Subject()
	for name, mark := range servers.MarksOf(ref.Overrides()) {
		if !mentions(request.Arguments, name) {
			continue
		}
		kept, err := m.data.Store.Secrets.Marks(ref.String())
		if err == nil && kept[tool].Of(name) != mark {
			var count int
			count, err = m.Set(ctx, ref, tool, name, mark)
			changed += count
		}
		if err != nil {
			return changed, err
		}
	}
	return changed, nil
}

// Set remembers that a name is secret or plain for a tool, and masks the tool's
// past calls to match. It returns how many of those it changed. If one cannot be
// changed the mark holds all the same, and setting it again goes on with the rest.
func (m *Marker) Set(ctx context.Context, ref servers.Ref, tool, name string, mark store.Mark) (changed int, err error) {
	server := ref.String()
	if name == "" || !slices.Contains([]store.Mark{store.Auto, store.Hidden, store.Plain}, mark) {
		return 0, reject.Invalid("a mark needs a name, and is one of %s, %s and %s", store.Hidden, store.Plain, store.Auto)
	}
	earlier, err := m.data.Store.Secrets.Marks(server)
	if err != nil {
		return 0, err
	}
	if err := errors.Join(m.data.Journal.Flush(), m.data.Store.Secrets.SetMark(server, tool, name, mark)); err != nil {
		return 0, err
	}
	defer m.data.HistoryChanged()
	masks := m.pool.Masks(ref)
	anew := remasking{data: m.data, server: server, masks: masks, name: name, maskers: masks.ForRequests()}
	ids, errCalls := m.callsNaming(server, tool, name)
	freed := m.freedBy(earlier[tool].Of(name), masks.Marks()(tool).Of(name), name, ids)
	// Released first, or their values would be hunted in these very calls.
	err = errors.Join(errCalls, m.data.Store.Secrets.Release(server, tool, name, freed, mark == store.Plain))
	m.servers.CatchUp()
	for i := 0; i < len(ids) && err == nil; i++ {
		var differs bool
		differs, err = anew.call(ctx, ids[i], slices.Contains(freed, ids[i]))
		if differs {
			changed++
			m.pool.DropHeld(func(id int64) bool { return id == ids[i] })
		}
	}
	if err != nil {
		err = reject.Invalid("%s is marked %s from now on, but past calls stay as they are until it is marked again: %w", name, mark, err)
	}
	if mark == store.Plain {
		return changed, err
	}
	err = errors.Join(err, m.data.Store.Secrets.HuntAgain(name, ids)) // those that are still hidden
	if changed > 0 {
		err = errors.Join(err, anew.logs())
	}
	sealed, errDrafts := m.drafts.SealSecret(ctx, ref, tool)
	completed, errCompletions := anew.completions(tool)
	if changed > 0 || sealed || completed {
		err = errors.Join(err, m.data.Store.Scrub())
	}
	return changed, errors.Join(err, errDrafts, errCompletions)
}

// callsNaming returns those of a tool's finished calls that may have a value under a name.
// A template's include the reads of URIs that may have been filled in from it.
func (m *Marker) callsNaming(server, tool, name string) ([]int64, error) {
	if mask.IsByForm(name) { // any call may have one
		name = ""
	}
	ids, err := m.data.Store.Calls.Naming(server, name)
	ids = slices.DeleteFunc(ids, func(id int64) bool {
		_, subject, err := m.toolOf(id)
		return err != nil || subject != tool
	})
	start, _, isTemplate := strings.Cut(tool, "{")
	if err != nil || !isTemplate {
		return ids, err
	}
	byURI, err := m.data.Store.Calls.OfURIs(server, start)
	return slices.Concat(ids, byURI), err
}

// freedBy returns those of some calls whose values under a name its mark may give back.
// Taking a mark off frees only what it hid, and not what was hunted there for another tool's sake.
func (m *Marker) freedBy(earlier, mark store.Mark, name string, ids []int64) []int64 {
	return slices.DeleteFunc(slices.Clone(ids), func(id int64) bool {
		if mark != store.Auto {
			return mark == store.Hidden
		}
		call, err := m.data.Store.Calls.Get(id)
		hid := mentions(call.Arguments, name) || earlier == store.Hidden && m.wasToldOf(id, name)
		return err != nil || !hid
	})
}

// wasToldOf reports whether the server's messages in a call have a name.
func (m *Marker) wasToldOf(callID int64, name string) bool {
	frames, _ := m.data.Store.Frames.OfCall(callID) // what cannot be read stays hidden
	return slices.ContainsFunc(frames, func(frame wire.Frame) bool { return frame.Direction != wire.Out && mentions(frame.Body, name) })
}

// mentions reports whether some arguments have a name, as a member or inside a text.
func mentions(arguments, name string) bool {
	shown := wire.MaskPattern.ReplaceAllString(arguments, "hidden")
	return strings.Contains(strings.ToLower(shown), `"`+strings.ToLower(name)+`"`) || len(secret.Under(shown, name)) > 0
}
