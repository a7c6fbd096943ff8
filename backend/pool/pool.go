// Package pool keeps the connections to servers, and makes every call on them.
//
// Start is the one entry for a call, whoever makes it. The pool also holds what
// belongs to a connection: its lists, its questions and its sign-in.
package pool

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"patchbay/backend/datafolder"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

// Options says how a face uses the pool. The zero value suits a script.
type Options struct {
	NoHistory bool // nothing is recorded
	// NeedsApproval refuses to start a command that came from a file until the user has agreed to it.
	NeedsApproval bool
	// ListsAll fetches every list on connecting, and not when it is first asked for.
	ListsAll bool
	// HoldsResults keeps the latest results in memory where the store's copy is masked or missing.
	HoldsResults bool
	// UsesLoginPath gives a child the login shell's PATH. Without it, that is asked only for a command that ours lacks.
	UsesLoginPath bool
	// MostStarting is how many servers' processes may be starting at once. Zero is any number.
	MostStarting int
	// Ask settles questions, one at a time. Without it they wait for Questions.Answer.
	Ask   Asker
	Login LoginOptions
	// OnFrame sees every frame as it passes, unmasked but for warnings and stray text. It must not block for long.
	OnFrame func(wire.Frame)
	// OnTask sees each status of a call that has become a task.
	OnTask func(wire.Task)
}

// Listener follows the work of the pool. Its methods run outside any lock.
type Listener interface {
	// Connecting runs before each session of a server opens, and may hold it back until the context ends.
	Connecting(context.Context, servers.Ref)
	// Disconnecting runs before a user ends a session.
	Disconnecting(servers.Ref)
	// Disconnected runs once its process is gone. Another session may have begun in between.
	Disconnected(servers.Ref)
	// Renamed runs when a saved server has a new name.
	Renamed(from, to servers.Ref)
	// CallingTool runs before a tool call, and what it returns runs after. Neither may block.
	CallingTool() (end func())
}

// Pool holds the sessions and the calls of one process. It is safe for concurrent use.
type Pool struct {
	Questions *Questions
	SignIns   *SignIns
	Listener  Listener // set once, before any use

	options  Options
	data     *datafolder.Folder
	servers  *servers.Directory
	starts   turns
	listings atomic.Int64 // counts the changes to any server's lists

	mu         sync.Mutex
	peers      map[servers.ID]*peer
	kept       map[servers.ID]int // by how many runs
	unfinished []*Running         // in the order that they were asked for
	calls      map[int64]*Running // those that have an id, and the finished ones that are held
	held       []int64            // oldest first
	lastID     int64              // of calls that are not recorded
	closed     bool
}

// New returns an empty pool. It starts no server.
func New(options Options, data *datafolder.Folder, directory *servers.Directory) *Pool {
	p := &Pool{options: options, data: data, servers: directory, peers: map[servers.ID]*peer{}, kept: map[servers.ID]int{}, calls: map[int64]*Running{}}
	if options.MostStarting > 0 {
		p.starts = make(turns, options.MostStarting)
	}
	p.Questions = &Questions{pool: p}
	p.SignIns = &SignIns{pool: p, data: data, servers: directory}
	return p
}

// Close cancels every call and ends every session. No call starts after it.
func (p *Pool) Close() {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.release(func(*peer) bool { return true })
}

// peer returns the pool's entry for a server, which need not exist.
func (p *Pool) peer(ref servers.Ref) *peer {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.peers[ref.ID] == nil {
		p.peers[ref.ID] = newPeer(p, ref)
	}
	return p.peers[ref.ID]
}

// peerToUse is peer for a server that is about to be reached. What its file
// defined in its place is ended first, since that may hold a port or a lock.
func (p *Pool) peerToUse(ref servers.Ref) (*peer, error) {
	if err := p.servers.Check(ref); err != nil {
		return nil, err
	}
	isCurrent := !p.servers.IsStale(ref) // a run that is under way may use several stale ones
	p.release(func(other *peer) bool {
		isReplaced := ref.Replaces(other.ref) || isCurrent && other.ref.File == ref.File && p.servers.IsStale(other.ref)
		return isReplaced && (other.ref.Origin != servers.InProject || !p.InUse(other.ref))
	})
	return p.peer(ref), nil
}

func (p *Pool) allPeers() []*peer {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Collect(maps.Values(p.peers))
}

// release ends the sessions of some peers, and forgets them.
func (p *Pool) release(unwanted func(*peer) bool) {
	var closing sync.WaitGroup
	for _, each := range p.allPeers() {
		if !unwanted(each) {
			continue
		}
		closing.Go(func() {
			each.released.Store(true) // or whoever still has it could open a session that nobody ends
			each.disconnect()
			p.mu.Lock()
			defer p.mu.Unlock()
			maps.DeleteFunc(p.peers, func(_ servers.ID, other *peer) bool { return other == each })
		})
	}
	closing.Wait()
}

// ReleaseRemoved ends and forgets all that the pool has for servers that are no longer saved.
func (p *Pool) ReleaseRemoved() {
	p.release(func(each *peer) bool {
		return each.ref.Origin == servers.Saved && errors.Is(p.servers.Check(each.ref), reject.ErrNotFound)
	})
}

// DropOutdated ends the sessions of servers that another process has changed, removed or signed out of, and forgets the calls that it has pruned.
func (p *Pool) DropOutdated() {
	p.dropDeleted()
	p.ReleaseRemoved()
	for _, each := range p.allPeers() {
		if client := each.currentAuth(); client != nil {
			each.followSignOut(client)
			client.MarkStale()
			each.followSignIn(client)
		}
		if each.isOutdated() {
			each.disconnect()
		}
	}
}

// Paths returns the sources of a child's PATH, in the order to try them.
func (p *Pool) Paths() []func() string {
	login := p.servers.Environment.LoginPath
	if p.options.UsesLoginPath {
		return []func() string{login}
	}
	return []func() string{func() string { return os.Getenv("PATH") }, login}
}
