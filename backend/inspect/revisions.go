package inspect

import (
	"context"
	"slices"

	"patchbay/backend/check"
	"patchbay/backend/events"
	"patchbay/backend/registry"
	"patchbay/backend/servers"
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
func (i *Inspector) tryRevisions(ctx context.Context, ref servers.Ref) error {
	var findings []check.Finding
	refusedOld := false
	for _, revision := range wire.Revisions {
		err := i.speak(ctx, ref, revision)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil && slices.Contains(beforeSpeaking, wire.AsFailure(err, wire.StageHandshake).Stage) {
			return err
		}
		refusedOld = refusedOld || err != nil && revision < wire.Revision20260728
		findings = append(findings, check.Revision(revision, err))
	}
	if !refusedOld && i.speak(ctx, ref, madeUpRevision) == nil {
		findings = append(findings, check.Echoed(madeUpRevision))
	}
	i.pool.State(ref).Observer.SetRevisions(findings)
	i.data.Events.Changed(events.Servers)
	return nil
}

// speak shakes hands in one revision and lists the tools, since agreeing to it is not yet speaking it.
func (i *Inspector) speak(ctx context.Context, ref servers.Ref, revision string) error {
	connection, err := i.pool.SideConnection(ref, func(setup *session.Setup) { setup.Server.Protocol = revision })
	if err != nil {
		return err
	}
	defer connection.Close()
	return connection.Use(ctx, func(s *session.Session) error {
		if usual, err := i.pool.Catalog(ref, registry.Tool); err != nil || usual.Partial {
			return err // a list that fails in any case is no test of a revision
		}
		_, err := s.List(ctx, registry.Tool)
		return err
	})
}
