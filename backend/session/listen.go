package session

import (
	"time"

	"patchbay/backend/wire"
)

const listenMethod = "subscriptions/listen"

// listen keeps a 2026-07-28 subscription to list changes open.
func (s *Session) listen() {
	var filter []string
	for _, capability := range []string{"tools"} {
		if s.Info().Capabilities.Get(capability + ".listChanged").Bool() {
			filter = append(filter, capability+"ListChanged", "true")
		}
	}
	if filter == nil {
		return
	}
	s.spawn(func() {
		const first, longest = 250 * time.Millisecond, 30 * time.Second
		for wait := first; ; wait = min(2*wait, longest) {
			opened := time.Now()
			reply, err := s.request(s.life, nil, listenMethod, wire.Object("notifications", wire.Object(filter...)))
			if err == nil && reply.IsError {
				s.log(nil, wire.Warning, "The server refused "+listenMethod+", so changes to its lists will not show: "+wire.DescribeError(reply.Value))
				return
			}
			if time.Since(opened) > longest {
				wait = first
			}
			if !pause(s.life, wait) {
				return
			}
			s.log(nil, wire.Note, "The subscription ended; opening it again")
		}
	})
}
