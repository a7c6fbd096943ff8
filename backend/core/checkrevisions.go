package core

import (
	"context"
	"slices"

	"patchbay/backend/check"
	"patchbay/backend/registry"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// madeUpRevision tells a server that speaks every revision from one that repeats whatever it is offered.
const madeUpRevision = "2001-01-01"

// beforeSpeaking are the stages at which a failure says nothing about a revision.
var beforeSpeaking = []wire.Stage{
	wire.StageSecrets, wire.StageSettings, wire.StageCommand, wire.StageDNS, wire.StageConnect, wire.StageTLS, wire.StageAuth,
}

// tryRevisions goes one at a time: a server may hold a port or a lock.
func (p *peer) tryRevisions(ctx context.Context) error {
	var findings []check.Finding
	refusedOld := false
	for _, revision := range wire.Revisions {
		err := p.speak(ctx, revision)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil && slices.Contains(beforeSpeaking, wire.AsFailure(err, wire.StageHandshake).Stage) {
			return err
		}
		refusedOld = refusedOld || err != nil && revision < wire.Revision20260728
		findings = append(findings, check.Revision(revision, err))
	}
	if !refusedOld && p.speak(ctx, madeUpRevision) == nil {
		findings = append(findings, check.Echoed(madeUpRevision))
	}
	p.inspection.keepRevisions(findings)
	p.core.events.publish(ServersChanged, 0)
	return nil
}

// speak shakes hands in one revision and lists the tools, since agreeing to it is not yet speaking it.
func (p *peer) speak(ctx context.Context, revision string) error {
	link := session.NewLink(func(ctx context.Context) (session.Setup, error) {
		setup, _, err := p.asideSetup(ctx)
		setup.Server.Protocol = revision
		return setup, err
	}, func() {})
	defer link.Close()
	return p.withLink(ctx, link, func(s *session.Session) error {
		if usual, err := p.catalog(registry.Tool); err != nil || usual.Partial {
			return err // a list that fails in any case is no test of a revision
		}
		_, err := s.List(ctx, registry.Tool)
		return err
	})
}
