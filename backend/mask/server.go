package mask

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"

	"patchbay/backend/config"
	"patchbay/backend/secret"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// mostAnswers bounds the declared secrets that a server's answers add.
const mostAnswers = 32

// Server masks the record of one server. It is safe for concurrent use.
type Server struct {
	keeper *Keeper
	name   string
	// given holds the secrets, by tag, that this server's record has had. No other
	// server can have one sent to it by offering its mask as a default.
	given *lru.Cache[string, givenSecret]

	// cookies holds the names, by value, of the secrets that the server has lately set as cookies.
	cookies *lru.Cache[string, string]

	logged logged

	publishing sync.Mutex
	published  map[*known]bool
	toPublish  []*known

	changing sync.Mutex
	settings atomic.Pointer[settings]
}

// settings is never changed once shared.
type settings struct {
	byLabel map[string]config.Secret
	labels  map[string]string // by value
	marks   store.Marks
	answers []secret.Secret
	placed  []secret.Secret
	inURIs  []inURI
	// What a value alone does not show: these are looked for under their names, and the PINs among them anywhere.
	declared []secret.Secret
	pins     *secret.Index
	words    *secret.Index // the settings that are hunted in logs alone
}

// untagged returns the label of a setting whose mask means whatever value it has now, else "".
// Other calls keep their value, as for any secret.
func (s *settings) untagged(value string) string {
	label := s.labels[value]
	if setting := s.byLabel[label]; setting.Guessed || setting.Unnamed {
		return ""
	}
	return label
}

// Server returns the masks of a server. Call it once for each name.
func (k *Keeper) Server(name string) *Server {
	given, _ := lru.New[string, givenSecret](generationSize) // fails only for a size below 1
	cookies, _ := lru.New[string, string](generationSize)
	s := &Server{keeper: k, name: name, given: given, cookies: cookies, published: map[*known]bool{}}
	s.settings.Store(&settings{byLabel: map[string]config.Secret{}})
	k.mu.Lock()
	defer k.mu.Unlock()
	k.servers = append(k.servers, s)
	return s
}

func (s *Server) current() *settings { return s.settings.Load() }

// Configure takes the secrets of the server's settings, and the names that those mark secret and plain.
// A label passes to its new value, so that its mask means what the server has now.
func (s *Server) Configure(secrets []config.Secret, marks store.Marks) {
	s.change(func(next *settings) {
		next.marks = marks
		// One that is not given again may be that of an earlier server of this name. It is still hunted.
		for label, earlier := range next.byLabel {
			earlier.Withheld = true
			next.byLabel[label] = earlier
		}
		taken := map[string]int{}
		for _, setting := range secrets {
			label := wire.Label(wire.Mask(setting.Label))
			if taken[label]++; taken[label] > 1 {
				label += "-" + strconv.Itoa(taken[label])
			}
			s.set(next, label, setting)
		}
	})
}

// Withhold takes a credential that the server must never be sent in place of its mask, such as a refresh token.
func (s *Server) Withhold(label, value string) {
	label = wire.Label(wire.Mask(label))
	if value == "" || s.current().byLabel[label].Value == value {
		return
	}
	s.change(func(next *settings) {
		s.set(next, label, config.Secret{Secret: secret.Secret{Label: label, Value: value}, Withheld: true})
	})
}

// LearnCookie takes a cookie that the server has set. If it is a secret, it is hunted
// like those of calls, and the store gets it only with a text that repeats it.
func (s *Server) LearnCookie(name, value string) {
	mark := s.current().marks.Of(name)
	if mark == store.Plain || mark == store.Auto && !secret.Cookie(name, value) {
		return
	}
	cookie := secret.Secret{Label: cmp.Or(name, "Set-Cookie"), Value: value}
	for _, each := range append(cookie.Parts(), cookie) {
		s.keeper.learn(each)
		s.cookies.Add(each.Value, each.Label)
	}
}

func (s *Server) set(next *settings, label string, setting config.Secret) {
	next.byLabel[label] = setting
	if setting.Ordinary {
		return
	}
	entry := s.keeper.learn(setting.Secret)
	if setting.Withheld {
		entry.withheld.Store(true)
	}
	// One that could be guessed would take the key, so it waits until the record has it.
	if !guessable(setting.Secret) {
		s.publish(entry)
	}
}

// Declare takes secrets that are sent outside a call's arguments, as in an answer, by the names that they are sent under.
func (s *Server) Declare(secrets []secret.Secret) {
	if len(secrets) == 0 {
		return
	}
	s.change(func(next *settings) {
		for _, declared := range secrets {
			s.keeper.learn(declared)
		}
		next.answers = slices.Concat(next.answers[max(0, len(next.answers)-mostAnswers):], secrets)
	})
}

// Place takes the secrets of a past call that may be sent again, by the names that they had.
func (s *Server) Place(secrets []secret.Secret) {
	s.change(func(next *settings) {
		for _, each := range secrets {
			if !secret.Namelike(each.Value) { // it may be from the result
				s.keeper.learn(each)
				s.cookies.Add(each.Value, each.Label)
			}
		}
		next.placed = slices.Concat(next.placed[max(0, len(next.placed)-mostAnswers):], secrets[:min(len(secrets), mostAnswers)])
	})
}

func (s *Server) change(edit func(next *settings)) {
	s.changing.Lock()
	defer s.changing.Unlock()
	now := s.current()
	next := &settings{byLabel: maps.Clone(now.byLabel), labels: map[string]string{}, marks: now.marks, answers: now.answers, placed: now.placed, inURIs: now.inURIs}
	next.pins, next.words = &secret.Index{}, &secret.Index{}
	edit(next)
	all := slices.Concat(next.answers, next.placed)
	for _, answer := range next.answers {
		if secret.ReachOf(answer.Value) == secret.InPlace && secret.Telling(answer.Value) {
			next.pins.Add(answer)
		}
	}
	for _, label := range slices.Sorted(maps.Keys(next.byLabel)) {
		setting := next.byLabel[label]
		if rival := next.labels[setting.Value]; rival == "" || next.byLabel[rival].Withheld && !setting.Withheld {
			next.labels[setting.Value] = label
		}
		if setting.Ordinary {
			next.declared = append(next.declared, setting.Secret)
			continue
		}
		all = append(all, setting.Secret)
		if setting.Reach() == secret.InPlace && secret.Telling(setting.Value) {
			next.words.Add(setting.Secret)
		}
	}
	for _, declared := range all {
		reach := secret.ReachOf(declared.Value)
		if reach != secret.Everywhere {
			next.declared = append(next.declared, declared)
		}
		if reach == secret.InCall {
			next.pins.Add(declared)
		}
	}
	s.settings.Store(next)
}

// Mask is Masker.Mask for text that belongs to no call.
func (s *Server) Mask(text string) string { return s.Loose().Mask(text) }

// Loose returns a masker for one text that belongs to no call.
func (s *Server) Loose() *Masker { return s.Masker(s.current().marks) }
