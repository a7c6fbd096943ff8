package pool

import (
	"slices"

	"patchbay/backend/servers"
)

// LeaveEnvironments ends the project's servers that its present environment does not define. One that is in use ends after that.
func (p *Pool) LeaveEnvironments() {
	p.release(func(each *peer) bool {
		if each.ref.Origin != servers.InProject {
			return false
		}
		present, _ := p.servers.Project().Server(each.ref.Name)
		isLeft := present.ID != each.ref.ID
		each.leaving.Store(isLeft) // first, or a call could end unseen in between
		return isLeft && !p.InUse(each.ref)
	})
}

// EndProject ends the servers of a project's file, and their calls.
func (p *Pool) EndProject(path string) {
	p.release(func(each *peer) bool { return each.ref.Origin == servers.InProject && each.ref.File == path })
}

// Keep counts some servers as in use between the calls of a run, until end is called.
func (p *Pool) Keep(refs []servers.Ref) (end func()) {
	p.countKept(refs, 1)
	return func() {
		p.countKept(refs, -1)
		isLeft := func(ref servers.Ref) bool {
			present, _ := p.servers.Project().Server(ref.Name)
			return ref.Origin == servers.InProject && present.With(ref.Overrides()).ID != ref.ID
		}
		if slices.ContainsFunc(refs, isLeft) {
			p.LeaveEnvironments()
		}
	}
}

func (p *Pool) countKept(refs []servers.Ref, by int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, ref := range refs {
		if p.kept[ref.ID] += by; p.kept[ref.ID] == 0 {
			delete(p.kept, ref.ID)
		}
	}
}

// InUse reports whether a server has a call under way, or a run keeps it.
func (p *Pool) InUse(ref servers.Ref) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.kept[ref.ID] > 0 || slices.ContainsFunc(p.unfinished, func(call *Running) bool { return call.peer.ref.ID == ref.ID })
}

// leaveIfDue follows a use of the server.
func (p *peer) leaveIfDue() {
	if p.leaving.Load() && !p.pool.InUse(p.ref) {
		p.pool.LeaveEnvironments()
	}
}
