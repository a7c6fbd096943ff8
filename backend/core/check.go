package core

import (
	"context"

	"patchbay/backend/check"
	"patchbay/backend/registry"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// CheckOptions says what Check may send. With the zero value it sends nothing,
// and reports on the catalog and on the frames of the latest connection.
type CheckOptions struct {
	Connect   bool // if need be; it implies Ask
	Ask       bool // try each declared capability, once on an open connection
	Revisions bool // try each revision, on connections of their own
}

// Check returns a server's problems, with secrets masked. It calls no tool. With
// an error it still returns what is known, which may be the error's cause.
func (c *Core) Check(ctx context.Context, server string, options CheckOptions) ([]check.Finding, error) {
	p, err := c.knownPeer(server)
	if err != nil {
		return nil, err
	}
	// Only a sign-in is worth a retry. The window asks again on each listing, which a retry would cause.
	try := func(s *session.Session) error { return s.TryCapabilities(ctx, options.Connect) }
	if options.Connect {
		err = p.withSession(ctx, try)
	} else if s := p.link.Open(); s != nil && options.Ask {
		err = try(s)
	}
	if err == nil && options.Revisions {
		err = p.tryRevisions(ctx)
	}
	info := p.link.State().Info
	findings := p.masked(append(p.inspection.observed(), check.Instructions(info.Instructions)...))
	for _, kind := range registry.Kinds {
		// Whoever asked for a connection does not want the last one's lists in its place.
		if options.Connect && !p.hasListed(kind) {
			continue
		}
		list, err := p.catalog(kind)
		if err != nil {
			return nil, err
		}
		findings = append(findings, p.inspection.lint(list, info.Protocol, p.masked)...)
	}
	return findings, p.outcome(err, wire.StageDiscovery)
}

// CheckFile returns the problems of the definitions in a snapshot or a saved list.
func CheckFile(path string) (findings []check.Finding, err error) {
	lists, _, err := readDefinitions(path)
	if err == nil && len(lists) == 0 {
		err = notDefinitions(path)
	}
	for _, kind := range registry.Kinds {
		if list := lists[kind]; list != nil {
			findings = append(findings, check.Definitions(list, "")...)
		}
	}
	return findings, err
}

func (p *peer) hasListed(kind registry.Kind) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.lists[kind] != nil
}

func (p *peer) masked(findings []check.Finding) []check.Finding {
	for i := range findings {
		finding := &findings[i]
		finding.Subject, finding.Message = p.masks.Mask(finding.Subject), p.masks.Mask(finding.Message)
	}
	return findings
}
