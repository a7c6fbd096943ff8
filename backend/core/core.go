// Package core holds Patchbay's use cases. The window and the command line
// are two faces on it, and every call from either goes through StartCall.
package core

import (
	"cmp"
	"errors"
	"os"
	"sync"
	"sync/atomic"

	"patchbay/backend/flow"
	"patchbay/backend/mask"
	"patchbay/backend/platform"
	"patchbay/backend/store"
	"patchbay/backend/vault"
	"patchbay/backend/watch"
	"patchbay/backend/wire"
)

// Options says how a face uses the core. The zero value suits a script.
type Options struct {
	Home string // the data folder; empty for the usual one
	// Desktop is set by the window: it needs the login shell's PATH, lists all
	// that a server has on connecting, and keeps questions open until answered.
	Desktop   bool
	NoHistory bool
	// ToPrune lets the store open on a full disk, with the room that it keeps for pruning.
	ToPrune bool
	// Passphrase is asked when there is no keyring and no PATCHBAY_PASSPHRASE.
	Passphrase func(isNew bool) (string, error)
	// Ask settles questions, one at a time. Without it they wait for Answer.
	Ask   Asker
	Login LoginOptions
	// OnFrame sees every frame as it passes, unmasked. It must not block for long.
	OnFrame func(wire.Frame)
	// OnTask sees each status of a call that has become a task.
	OnTask func(wire.Task)
}

// Core is an open data folder and the sessions of one process.
type Core struct {
	options     Options
	store       *store.Store
	journal     *store.Journal
	vault       *vault.Vault
	masks       *mask.Keeper
	environment *platform.Environment
	events      events
	questions   board
	bodies      cache
	flows       flows
	apps        openApps
	work        watch.Work
	searched    atomic.Bool // the history, since it was last indexed

	mu       sync.Mutex
	peers    map[string]*peer
	calls    map[int64]*Running // unfinished, or finished with more than the store has
	kept     []int64            // those finished ones, oldest first
	lastID   int64              // of calls that are not recorded
	fromFile []Candidate        // those of UseConfig
	removed  map[string]removedServer
	toRevoke []forgottenGrant
	closed   bool

	unfinished []*Running // in the order that they were asked for; under mu
}

// Open opens the data folder. It starts no server.
func Open(options Options) (*Core, error) {
	var err error
	if options.Home == "" {
		if options.Home, err = platform.DataDir(); err != nil {
			return nil, err
		}
	}
	c := &Core{
		options: options, environment: platform.NewEnvironment(),
		peers: map[string]*peer{}, calls: map[int64]*Running{}, removed: map[string]removedServer{},
	}
	c.work.Also = c.startsAServer
	c.flows = flows{owners: map[string]string{}, secrets: map[string]map[string]typedSecret{}, runs: map[string]*flowRun{}, edits: map[string]*flowEdits{}, trackers: map[string]*flow.Tracker{}}
	c.apps.byID = map[string]*App{}
	c.events.wake = make(chan struct{}, 1)
	if c.store, err = openStore(options); err != nil {
		return nil, err
	}
	_, _ = c.store.MarkInterrupted() // a store that cannot be written can still be read
	c.vault = vault.New(c.store, os.Getenv("PATCHBAY_PASSPHRASE"), options.Passphrase)
	c.masks = mask.NewKeeper(c.store, c.vault)
	c.journal = c.store.NewJournal(func(callIDs map[int64]bool) {
		for id := range callIDs {
			c.events.publish(FramesChanged, id)
		}
	})
	c.journal.BeforeMasking = c.catchUp
	c.markGaps()
	return c, nil
}

// openStore gives up the reserve for pruning, and for a window that could not otherwise start and offer to prune.
func openStore(options Options) (*store.Store, error) {
	if !options.ToPrune {
		opened, err := store.Open(options.Home)
		if !options.Desktop || !store.MayBeFull(err) {
			return opened, err
		}
	}
	store.FreeReserve(options.Home)
	return store.Open(options.Home)
}

// Close cancels what is running, ends every server and writes what is left.
func (c *Core) Close() error {
	c.closeFlows()
	c.CloseApps()
	c.apps.site.Close()
	c.mu.Lock()
	c.closed = true
	var closing sync.WaitGroup
	for name := range c.peers {
		closing.Go(func() { c.Disconnect(name) })
	}
	c.mu.Unlock()
	closing.Wait()
	c.bodies.clear()
	return errors.Join(c.journal.Close(), c.store.Close())
}

// Warm asks the login shell for its PATH ahead of the first connection.
func (c *Core) Warm() { c.environment.LoginPath() }

// Unlock takes the passphrase that seals secrets where there is no keyring.
func (c *Core) Unlock(passphrase string) error { return c.vault.Unlock(passphrase) }

// HasPassphrase reports whether the store's passphrase has been chosen.
func (c *Core) HasPassphrase() (bool, error) { return c.vault.HasPassphrase() }

// Layout returns what SaveLayout last stored, or "{}".
func (c *Core) Layout() (string, error) {
	layout, err := c.store.Setting("layout")
	return cmp.Or(layout, "{}"), err
}

// SaveLayout stores the page's tabs and splits. A tab is named after its resource, whose URI may hold a secret.
func (c *Core) SaveLayout(layout string) error {
	return c.store.SaveSetting("layout", c.peer("").masks.Mask(layout))
}

// Geometry returns what SaveGeometry last stored, or "".
func (c *Core) Geometry() (string, error) { return c.store.Setting("geometry") }

// SaveGeometry stores the window's size and place.
func (c *Core) SaveGeometry(geometry string) error { return c.store.SaveSetting("geometry", geometry) }
