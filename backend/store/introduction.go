package store

import (
	"cmp"
	"slices"

	"patchbay/backend/wire"
)

var introducing = []string{"server/discover", "initialize", "tools/list", "resources/list", "resources/templates/list", "prompts/list"}

// Introduction returns a server's latest handshake and lists, oldest first.
// Every connection repeats them, outside any call.
func (s *Store) Introduction(server string) (frames []*wire.Frame, err error) {
	const mostFrames = 4000 // of one method, which allows for a list of many pages
	for _, method := range introducing {
		ids, err := all(s.reader, column[int64],
			"SELECT id FROM frames WHERE server = ? AND call_id = 0 AND method = ? AND kind IN ('request', 'result') ORDER BY id DESC LIMIT ?",
			server, method, mostFrames)
		if err != nil {
			return nil, err
		}
		answered := false
		for _, id := range ids {
			frame, err := s.Frame(id)
			if err != nil {
				return nil, err
			}
			if answered = answered || frame.Kind == wire.Result; !answered {
				continue
			}
			frames = append(frames, &frame)
			if frame.Kind == wire.Request && !wire.Peek(frame.Body).Params.Get("cursor").Exists() {
				break
			}
		}
	}
	slices.SortFunc(frames, func(a, b *wire.Frame) int { return cmp.Compare(a.ID, b.ID) })
	return frames, nil
}
