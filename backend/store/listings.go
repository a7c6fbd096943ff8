package store

import (
	"crypto/sha256"
	"slices"

	"patchbay/backend/wire"
)

// listing is one fetch of a list, with all of its pages.
type listing struct {
	frames  []int64
	at      int64  // of its last page
	content string // a digest of each page
}

// listsOfCalls returns the frames of each fetch of a list that was the latest when
// a call used it. Of equal ones in a row the first stands for all, and none is
// needed if the list has been the same since.
func (f *Frames) listsOfCalls(server, list, use string) (ids []int64, err error) {
	listings, err := f.listings(server, list)
	if err != nil || len(listings) == 0 {
		return nil, err
	}
	sent, err := all(f.reader, column[int64], `SELECT at FROM frames
		WHERE server = ? AND call_id != 0 AND kind = 'request' AND method = ?`, server, use)
	slices.Sort(sent) // SQLite might sort in a file, and a prune must work on a full disk
	var used []listing
	for i, one := range listings {
		next, _ := slices.BinarySearch(sent, one.at)
		if next < len(sent) && (i+1 == len(listings) || sent[next] < listings[i+1].at) {
			used = append(used, one)
		}
	}
	used = slices.CompactFunc(used, func(a, b listing) bool { return a.content == b.content })
	if len(used) == 1 && used[0].content == listings[len(listings)-1].content {
		return nil, err
	}
	for _, one := range used {
		ids = append(ids, one.frames...)
	}
	return ids, err
}

// listings returns the answered fetches of a list, oldest first. It reads no file in bodies/.
func (f *Frames) listings(server, list string) (listings []listing, err error) {
	type part struct {
		id, at int64
		first  bool // it asks for the first page
		digest string
	}
	scan := func(source scanner) (p part, err error) {
		var kind wire.Kind
		var body string
		err = source.Scan(&p.id, &p.at, &kind, &body)
		if kind == wire.Request {
			p.first = !wire.Peek(body).Params.Get("cursor").Exists()
		} else {
			digest := sha256.Sum256([]byte(body))
			p.digest = string(digest[:])
		}
		return p, err
	}
	parts, err := all(f.reader, scan, `SELECT id, at, kind, coalesce(file, body) FROM frames
		WHERE server = ? AND call_id = 0 AND method = ? AND kind IN ('request', 'result') ORDER BY id`, server, list)
	for _, p := range parts {
		if p.first || len(listings) == 0 {
			listings = append(listings, listing{})
		}
		last := &listings[len(listings)-1]
		last.frames = append(last.frames, p.id)
		last.at = p.at
		last.content += p.digest
	}
	return slices.DeleteFunc(listings, func(one listing) bool { return one.content == "" }), err
}
