// Package taprecord stores the traffic that a tap has read between a host and a server.
package taprecord

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/datafolder"
	"patchbay/backend/mask"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/store"
	"patchbay/backend/tap"
	"patchbay/backend/wire"
)

const (
	retry = 250 * time.Millisecond
	// patience is all that a stuck store can add to a tap's exit. Hosts wait two seconds or more.
	patience = time.Second
)

// Opened is a data folder that a tap records to.
type Opened struct {
	Data    *datafolder.Folder
	Servers *servers.Directory
	Masks   func(servers.Ref) pool.Masks
	Close   func() error
}

// Run runs use with a recorder for a host's traffic with server. The data
// folder at home is opened on the side, so use starts at once whatever its state.
// It fails if the folder never opened, or a gap in the recording could not be marked.
func Run(home string, open func() (Opened, error), server config.Server, use func(*tap.Recorder)) error {
	began := time.Now()
	var unopened atomic.Pointer[error]
	unopened.Store(new(error))
	recorder := tap.NewRecorder(func() tap.Sink {
		var opened Opened
		insist(func() (err error) {
			opened, err = open()
			unopened.Store(&err)
			return err
		})
		return newSink(opened, server)
	})
	use(recorder)
	recorder.Close()
	whole, advanced := recorder.Wait(patience)
	if whole {
		return nil
	}
	// A backlog is worked off for as long as the host allows. The gap is marked first, since the host may kill us.
	withdraw, err := leaveGap(home, server.Name, began)
	for advanced && !whole {
		whole, advanced = recorder.Wait(patience)
	}
	if whole {
		withdraw()
		return nil
	}
	return cmp.Or(*unopened.Load(), err)
}

// insist repeats a write until the store takes it. Meanwhile the tap's queue
// fills, and then marks what it has to drop.
func insist(write func() error) (delayed bool) {
	for ; write() != nil; delayed = true {
		time.Sleep(retry)
	}
	return delayed
}

func newSink(opened Opened, server config.Server) tap.Sink {
	s := &sink{
		opened: opened, name: server.Name, log: opened.Data.Journal.NewLog(server.Name), masks: opened.Masks(servers.SavedAs(server.Name)),
		pages: map[registry.Kind][]gjson.Result{}, lists: map[registry.Kind]*registry.List{}, underWay: map[*wire.Paired]*mask.Masker{},
	}
	cached := s.masks.Catalog
	s.masks.Catalog = func(kind registry.Kind) (*registry.List, error) {
		if list := s.lists[kind]; list != nil {
			return list, nil
		}
		return cached(kind)
	}
	var saved store.Server
	insist(func() (err error) {
		if saved, err = opened.Data.Store.Servers.Get(server.Name); errors.Is(err, reject.ErrNotFound) {
			err = opened.save(server)
		}
		return err
	})
	if saved.Definition.NoHistory {
		_ = opened.Close() // nothing is left to write
		return unrecordedTap{}
	}
	passing := server.Clone()
	passing.Secret, passing.Plain = saved.Definition.Secret, saved.Definition.Plain
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		passing.Env = append(passing.Env, config.Pair{Name: name, Value: value})
	}
	s.masks.Configure(passing.Secrets(), servers.MarksOf(passing))
	public, _ := passing.Hide()
	s.target = public.Target()
	s.Record(wire.Step{}, wire.Text("", wire.Note, "A tap began on "+s.target))
	if warning := opened.Servers.WarningOfUnhidden(); warning != nil {
		s.Record(wire.Step{}, warning)
	}
	return s
}

// unrecordedTap is the sink of a server whose recording is turned off.
type unrecordedTap struct{}

func (unrecordedTap) Conceal([]config.Secret)          {}
func (unrecordedTap) Record(wire.Step, ...*wire.Frame) {}
func (unrecordedTap) End(*wire.Paired)                 {}
func (unrecordedTap) Flush()                           {}
func (unrecordedTap) Close()                           {}

// save saves a server as an import does. A secret that cannot be sealed is left out.
func (o Opened) save(server config.Server) error {
	// The host has resolved its references already.
	server = servers.WithFullPaths(server).Rewrite(func(text string) string { return strings.ReplaceAll(text, "${", "$${") })
	stored, _, err := o.Servers.Seal(context.Background(), server, false)
	if err != nil {
		stored.Definition, _ = server.Hide()
	}
	stored.Unapproved = server.Transport == config.Stdio || server.HasReferences()
	return o.Data.Store.Servers.Save(store.Change{Server: stored})
}
