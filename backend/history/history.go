// Package history searches, replays, compares, exports and prunes past calls.
package history

import (
	"errors"
	"slices"
	"sync/atomic"

	"patchbay/backend/datafolder"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// Pool is what this package asks of the pool.
type Pool interface {
	Call(id int64) (pool.Result, error)
	StoredCall(id int64) (pool.Result, error)
	Running(id int64) *pool.Running
	Definition(ref servers.Ref, kind registry.Kind, name string) (*registry.Definition, error)
	Masks(servers.Ref) pool.Masks
	Idle() bool
	ForgetDeleted()
}

// History is the record of calls, of every process. It is safe for concurrent use.
type History struct {
	data    *datafolder.Folder
	servers *servers.Directory
	pool    Pool

	searched atomic.Bool // since it was last indexed
}

// New returns a History.
func New(data *datafolder.Folder, directory *servers.Directory, p Pool) *History {
	return &History{data: data, servers: directory, pool: p}
}

func (h *History) masks(server string) pool.Masks { return h.pool.Masks(h.servers.Named(server)) }

// Calls returns calls, newest first, without arguments or failures.
func (h *History) Calls(filter store.Filter) ([]wire.Call, error) {
	if filter.Search != "" {
		h.searched.Store(true)
	}
	calls, err := h.data.Store.Calls.ByTime(filter)
	if errors.Is(err, store.ErrNoWords) {
		err = reject.Invalid("%w", err)
	}
	return calls, err
}

// CallFrames returns every frame of a call, with bodies, oldest first.
func (h *History) CallFrames(id int64) ([]wire.Frame, error) { return h.data.Store.Frames.OfCall(id) }

// FrameRows returns a page of frames, oldest first, and how many match in all.
func (h *History) FrameRows(filter store.FrameFilter) (rows []store.FrameRow, total int, err error) {
	return h.data.Store.Frames.Rows(filter)
}

// Counterpart returns the id of a logged request's reply or of a logged
// reply's request, and 0 when the log holds none.
func (h *History) Counterpart(frameID int64) (int64, error) {
	frame, err := h.data.Store.Frames.Counterpart(frameID)
	if errors.Is(err, reject.ErrNotFound) {
		return 0, nil
	}
	return frame.ID, err
}

// Recompose returns a logged frame as a composed request, without the parts
// that Patchbay adds to each one. Its Server is left empty.
func (h *History) Recompose(frameID int64) (pool.Request, error) {
	frame, err := h.data.Store.Frames.Get(frameID)
	messages, _ := wire.Parse(frame.Body)
	if len(messages) != 1 || messages[0].Method == "" {
		return pool.Request{Method: pool.RawMethod, Arguments: frame.Body}, err
	}
	return pool.Request{Method: messages[0].Method, Arguments: session.WithoutOurMeta(messages[0].Params)}, nil
}

// Revision changes whenever finished calls are pinned, unpinned, masked anew, deleted or added from a recording.
func (h *History) Revision() (string, error) { return h.data.Store.Revision() }

// RecordedServers names the servers that have a history, saved or not.
func (h *History) RecordedServers() ([]string, error) { return h.data.Store.Calls.RecordedServers() }

// CheckRecorded reports a name that is neither a saved server's nor in the history.
func (h *History) CheckRecorded(server string) error {
	recorded, err := h.RecordedServers()
	if err != nil || server == servers.DemoName || slices.Contains(recorded, server) {
		return err
	}
	return h.servers.Check(servers.SavedAs(server))
}
