package core

import (
	"cmp"
	"sync"

	"patchbay/backend/check"
	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

// inspection is what is known of a server's problems on its latest connection.
type inspection struct {
	mu        sync.Mutex
	frames    *check.Observer // nil before the first connection
	revisions []check.Finding

	linting  sync.Mutex // apart from mu, since a long list must not hold up a connection
	protocol string     // the last that was agreed
	linted   map[registry.Kind]lintedList
}

type lintedList struct {
	list     *registry.List
	protocol string
	findings []check.Finding
}

// begin forgets the last connection, and returns what takes the frames of the next.
func (i *inspection) begin(p *peer) func(*wire.Frame) {
	frames := &check.Observer{Mask: p.masks.Mask}
	i.mu.Lock()
	defer i.mu.Unlock()
	i.frames, i.revisions = frames, nil
	return func(frame *wire.Frame) {
		if frames.Observe(frame) {
			p.core.events.publish(ServersChanged, 0)
		}
	}
}

func (i *inspection) observed() (findings []check.Finding) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.frames != nil {
		findings = i.frames.Findings()
	}
	return append(findings, i.revisions...)
}

func (i *inspection) keepRevisions(findings []check.Finding) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.revisions = findings
}

// lint checks a list once, however often its findings are read.
func (i *inspection) lint(list *registry.List, protocol string, mask func([]check.Finding) []check.Finding) []check.Finding {
	i.linting.Lock()
	defer i.linting.Unlock()
	if i.linted == nil {
		i.linted = map[registry.Kind]lintedList{}
	}
	i.protocol = cmp.Or(protocol, i.protocol)
	if known := i.linted[list.Kind]; known.list != list || known.protocol != i.protocol {
		i.linted[list.Kind] = lintedList{list, i.protocol, mask(check.Definitions(list, i.protocol))}
	}
	return i.linted[list.Kind].findings
}
