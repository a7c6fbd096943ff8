package store

import (
	"slices"

	"patchbay/backend/wire"
)

var introducing = []string{"server/discover", "initialize", "tools/list", "resources/list", "resources/templates/list", "prompts/list"}

// Introduction returns a server's latest handshake and lists, and the earlier lists
// under which its calls were made, oldest first. Every connection repeats them, outside any call.
func (f *Frames) Introduction(server string) (frames []*wire.Frame, err error) {
	ids, err := f.introductionIDs(server)
	for _, id := range ids {
		frame, err := f.Get(id)
		if err != nil {
			return nil, err
		}
		frames = append(frames, &frame)
	}
	return frames, err
}

// introductionIDs reads no file in bodies/, so a lost one does not stop a prune.
func (f *Frames) introductionIDs(server string) (ids []int64, err error) {
	const mostFrames = 4000 // of one method, which allows for a list of many pages
	scan := func(source scanner) (frame wire.Frame, err error) {
		err = source.Scan(&frame.ID, &frame.Kind, &frame.Body)
		return frame, err
	}
	for _, method := range introducing {
		frames, err := all(f.reader, scan, `SELECT id, kind, iif(kind = 'request', body, '') FROM frames
			WHERE server = ? AND call_id = 0 AND method = ? AND kind IN ('request', 'result') ORDER BY id DESC LIMIT ?`,
			server, method, mostFrames)
		if err != nil {
			return nil, err
		}
		answered := false
		for _, frame := range frames {
			if answered = answered || frame.Kind == wire.Result; !answered {
				continue
			}
			ids = append(ids, frame.ID)
			if frame.Kind == wire.Request && !wire.Peek(frame.Body).Params.Get("cursor").Exists() {
				break
			}
		}
	}
	for list, use := range wire.ListedFor {
		earlier, err := f.listsOfCalls(server, list, use)
		if err != nil {
			return nil, err
		}
		ids = append(ids, earlier...)
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}

// introductionsInUse returns the frames that introduce each server with a call in the history.
func (f *Frames) introductionsInUse() (ids []int64, err error) {
	servers, err := all(f.reader, column[string], "SELECT DISTINCT server FROM calls")
	for _, server := range servers {
		own, err := f.introductionIDs(server)
		if err != nil {
			return nil, err
		}
		ids = append(ids, own...)
	}
	return ids, err
}
