package mask

import (
	"slices"
	"sync"

	"patchbay/backend/secret"
)

// mostLogged bounds the short secrets of calls that are hunted in a server's logs.
const mostLogged = 64

// logged is the words and PINs of a server's latest calls, in two generations.
type logged struct {
	mu            sync.Mutex
	recent, older secret.Index
	count         int
	entered       []secret.Secret // however short, so known only under their names
}

// Log returns a masker for one text that may repeat a recent call or a setting, as stderr,
// a failure and a report do. It also hunts the words and PINs among their secrets.
func (s *Server) Log() *Masker {
	masker := s.Loose()
	masker.ofLog = true
	return masker
}

func (s *Server) mayLog(secrets []secret.Secret) {
	if len(secrets) == 0 {
		return
	}
	s.logged.mu.Lock()
	defer s.logged.mu.Unlock()
	if s.logged.count >= mostLogged {
		s.logged.recent, s.logged.older, s.logged.count = secret.Index{}, s.logged.recent, 0
	}
	for _, each := range secrets {
		s.logged.recent.Add(each)
		s.logged.count++
	}
}

func (s *Server) noteEntered(short secret.Secret) {
	s.logged.mu.Lock()
	defer s.logged.mu.Unlock()
	if known := s.logged.entered; !slices.Contains(known, short) {
		s.logged.entered = slices.Concat(known[max(0, len(known)-mostLogged):], []secret.Secret{short})
	}
}

func (s *Server) huntInLog(text string) []secret.Span {
	spans := s.current().words.Hunt(text)
	s.logged.mu.Lock()
	defer s.logged.mu.Unlock()
	return slices.Concat(spans, underNames(text, s.logged.entered), s.logged.recent.Hunt(text), s.logged.older.Hunt(text))
}

// HeardNew reports whether the server has shown this masker a secret that was not hunted everywhere, and so may be in its log.
func (m *Masker) HeardNew() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.heardNew
}

func (k *Keeper) knows(value string) bool {
	k.mu.RLock()
	defer k.mu.RUnlock()
	return k.lookUp(value) != nil
}
