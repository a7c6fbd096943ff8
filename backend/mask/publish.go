package mask

import (
	"patchbay/backend/secret"
	"patchbay/backend/store"
)

// publish has a setting stored with the next frame outside any call, so that it is still
// hunted by a process that has other settings, and after its server is gone.
func (s *Server) publish(setting *known) {
	s.publishing.Lock()
	defer s.publishing.Unlock()
	if secret.ReachOf(setting.Value) == secret.Everywhere && !s.published[setting] {
		s.published[setting] = true
		s.toPublish = append(s.toPublish, setting)
	}
}

// takePublished returns those settings as the store keeps them: without their values, where fingerprints will do.
func (s *Server) takePublished() (kept []store.Secret) {
	s.publishing.Lock()
	settings := s.toPublish
	s.toPublish = nil
	s.publishing.Unlock()
	for _, setting := range settings {
		s.keeper.name(setting)
		stored := s.keeper.describe(setting)
		if stored.Prints == nil {
			stored = s.keeper.keep(setting)
		}
		stored.Name = setting.Label
		kept = append(kept, stored)
	}
	return kept
}
