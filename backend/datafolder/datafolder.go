// Package datafolder opens the store with its key and its masks, which every use case shares.
package datafolder

import (
	"context"
	"errors"
	"os"
	"time"

	"patchbay/backend/events"
	"patchbay/backend/mask"
	"patchbay/backend/memo"
	"patchbay/backend/platform"
	"patchbay/backend/store"
	"patchbay/backend/vault"
	"patchbay/backend/wire"
)

// OthersPoll is how soon another process's work shows.
const OthersPoll = 200 * time.Millisecond

// Reserve says when to give up the room that the store keeps for pruning on a full disk.
type Reserve int

// The choices.
const (
	KeepReserve Reserve = iota
	FreeReserveIfFull
	FreeReserve
)

// Folder is an open data folder. Each of its parts is safe for concurrent use.
type Folder struct {
	Path    string
	Store   *store.Store
	Journal *store.Journal
	Vault   *vault.Vault
	Masks   *mask.Keeper
	Events  *events.Bus
	Memo    *memo.Cache // emptied whenever finished calls change
}

// Open opens the folder at path, with the print key in a file. askPassphrase may be nil.
func Open(path, printKey string, reserve Reserve, askPassphrase func(isNew bool) (string, error)) (*Folder, error) {
	opened, err := openStore(path, reserve)
	if err != nil {
		return nil, err
	}
	_, _ = opened.Calls.MarkInterrupted() // a store that cannot be written can still be read
	f := &Folder{Path: path, Store: opened, Events: &events.Bus{}, Memo: &memo.Cache{}}
	f.Vault = vault.New(opened.Secrets, os.Getenv("PATCHBAY_PASSPHRASE"), askPassphrase)
	f.Masks = mask.NewKeeper(opened, f.Vault, vault.NewPrintKey(printKey))
	f.Journal = opened.NewJournal(func(callIDs map[int64]bool) {
		for id := range callIDs {
			f.Events.ChangedFor(events.Frames, id)
		}
	})
	return f, nil
}

func openStore(path string, reserve Reserve) (*store.Store, error) {
	if reserve != FreeReserve {
		opened, err := store.Open(path)
		if reserve == KeepReserve || !store.MayBeFull(err) {
			return opened, err
		}
	}
	store.FreeReserve(path)
	return store.Open(path)
}

// Close writes what is left.
func (f *Folder) Close() error {
	f.Memo.Clear()
	return errors.Join(f.Journal.Close(), f.Store.Close())
}

// HistoryChanged must follow a change to calls that had finished.
func (f *Folder) HistoryChanged() {
	f.Memo.Clear()
	f.Events.Changed(events.Calls, events.Frames)
}

// StoreFrames records frames that are already masked.
func (f *Folder) StoreFrames(server string, callID int64, frames ...*wire.Frame) {
	log := f.Journal.NewLog(server)
	for _, frame := range frames {
		frame.CallID = callID
		log.Record(frame, nil)
	}
}

// FollowOthers publishes what other processes write until ctx ends, and calls
// wrote before each time. An error is left for the next poll.
func (f *Folder) FollowOthers(ctx context.Context, wrote func()) {
	seenVersion := int64(-1) // so the first poll covers all since Open
	seenRevision, _ := f.Store.Revision()
	for platform.Pause(ctx, OthersPoll) {
		if interrupted, _ := f.Store.Calls.MarkInterrupted(); interrupted {
			f.Events.Changed(events.Calls)
		}
		version, err := f.Store.Version()
		if err != nil || version == seenVersion {
			continue
		}
		revision, _ := f.Store.Revision()
		if revision != seenRevision {
			f.Memo.Clear()
		}
		seenVersion, seenRevision = version, revision
		wrote()
		f.Events.Changed(events.Servers, events.Calls, events.Frames, events.Auth, events.Models, events.Chats)
	}
}
