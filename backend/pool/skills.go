package pool

import (
	"github.com/tidwall/gjson"

	"patchbay/backend/events"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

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
