package core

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
	"patchbay/backend/mask"
	"patchbay/backend/registry"
	"patchbay/backend/store"
	"patchbay/backend/tap"
	"patchbay/backend/wire"
)

const (
	tapRetry = 250 * time.Millisecond
	// tapPatience is all that a stuck store can add to a tap's exit. Hosts wait two seconds or more.
	tapPatience = time.Second
)

// Tap runs use with a recorder for a host's traffic with server. The data
// folder is opened on the side, so use starts at once whatever its state.
// It fails if the folder never opened, or a gap in the recording could not be marked.
func Tap(options Options, server config.Server, use func(*tap.Recorder)) error {
	began := time.Now()
	var unopened atomic.Pointer[error]
	unopened.Store(new(error))
	recorder := tap.NewRecorder(func() tap.Sink {
		var c *Core
		insist(func() (err error) {
			c, err = Open(options)
			unopened.Store(&err)
			return err
		})
		return c.newTapSink(server)
	})
	use(recorder)
	recorder.Close()
	whole, advanced := recorder.Wait(tapPatience)
	if whole {
		return nil
	}
	// A backlog is worked off for as long as the host allows. The gap is marked first, since the host may kill us.
	withdraw, err := leaveGap(options, server.Name, began)
	for advanced && !whole {
		whole, advanced = recorder.Wait(tapPatience)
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
		time.Sleep(tapRetry)
	}
	return delayed
}

func (c *Core) newTapSink(server config.Server) tap.Sink {
	s := &tapSink{peer: c.peer(server.Name), pages: map[registry.Kind][]gjson.Result{}}
	s.lists, s.log = map[registry.Kind]*registry.List{}, c.journal.NewLog(server.Name)
	s.underWay = map[*wire.Paired]*mask.Masker{}
	var saved store.Server
	insist(func() (err error) {
		if saved, err = c.saved(server.Name); errors.Is(err, ErrNotFound) {
			err = c.saveTapped(server)
		}
		return err
	})
	if saved.Definition.NoHistory {
		_ = c.Close() // nothing is left to write
		return unrecordedTap{}
	}
	passing := server.Clone()
	passing.Secret, passing.Plain = saved.Definition.Secret, saved.Definition.Plain
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		passing.Env = append(passing.Env, config.Pair{Name: name, Value: value})
	}
	s.masks.Configure(passing.Secrets(), serverMarks(passing))
	public, _ := passing.Hide()
	s.target = public.Target()
	s.Record(wire.Step{}, wire.Text("", wire.Note, "A tap began on "+s.target))
	return s
}

// unrecordedTap is the sink of a server whose recording is turned off.
type unrecordedTap struct{}

func (unrecordedTap) Conceal([]config.Secret)          {}
func (unrecordedTap) Record(wire.Step, ...*wire.Frame) {}
func (unrecordedTap) End(*wire.Paired)                 {}
func (unrecordedTap) Flush()                           {}
func (unrecordedTap) Close()                           {}

// saveTapped saves a server as an import does. A secret that cannot be sealed is left out.
func (c *Core) saveTapped(server config.Server) error {
	// The host has resolved its references already.
	server = pinFolder(server).Rewrite(func(text string) string { return strings.ReplaceAll(text, "${", "$${") })
	stored, _, err := c.seal(context.Background(), server, false)
	if err != nil {
		stored.Definition, _ = server.Hide()
	}
	stored.Unapproved = server.Transport == config.Stdio || server.HasReferences()
	return c.store.SaveServers(store.Change{Server: stored})
}
