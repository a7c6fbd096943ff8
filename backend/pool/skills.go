package pool

import (
	"context"
	"slices"

	"github.com/tidwall/gjson"

	"patchbay/backend/events"
	"patchbay/backend/registry"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// freshenSkills comes before the read of a skill's file, which must not be judged by an entry that has expired.
func (r *Running) freshenSkills(ctx context.Context, s *session.Session, next session.Request) {
	if next.Method != wire.ReadResource || r.Request.SkillsListed || r.Options.Via != nil {
		return
	}
	r.peer.mu.Lock()
	skills := r.peer.lists[registry.Skill]
	r.peer.mu.Unlock()
	uri := gjson.Get(next.Params, "uri").Str
	hasIt := func(skill *registry.Definition) bool {
		return slices.ContainsFunc(skill.Manifest.Files, func(file registry.SkillFile) bool { return file.URI == uri })
	}
	if skills != nil && slices.ContainsFunc(skills.Definitions, hasIt) {
		_, _ = s.List(ctx, registry.Skill) // a failure is in the wire log, and is no reason not to read
	}
}

// noteSkillRead keeps what verifying a skill's file needs of a read, whoever made it. Only here are its bytes sure to be unmasked.
func (r *Running) noteSkillRead(s *session.Session, sent session.Request, reply *wire.Reply) {
	if sent.Method != wire.ReadResource || reply == nil || r.Options.Via != nil || !s.Info().HasSkills() {
		return
	}
	r.peer.mu.Lock()
	observer := r.peer.observer
	r.peer.mu.Unlock()
	observer.Skills.Note(gjson.Get(sent.Params, "uri").Str, r.ID, reply)
	r.data.Events.Changed(events.Servers)
}
