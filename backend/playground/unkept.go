package playground

import (
	"slices"
	"strings"
	"sync"
	"time"

	"patchbay/backend/reject"
	"patchbay/backend/store"
)

// unkept is the shelf for chats with a server whose calls are not recorded. Its zero value is ready.
type unkept struct {
	mu    sync.Mutex
	chats map[int64]*unkeptChat
}

type unkeptChat struct {
	store.Chat
	entries []store.ChatEntry // each id is its place, from 1
}

func (u *unkept) with(id int64, use func(*unkeptChat)) error {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.chats[id] == nil {
		return reject.NotFound("that chat is gone: one that is not recorded ends with Patchbay")
	}
	use(u.chats[id])
	return nil
}

func (u *unkept) Add(title, setup string) (int64, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.chats == nil {
		u.chats = map[int64]*unkeptChat{}
	}
	id := -time.Now().UnixMicro() // so that it is no chat's of an earlier run
	for u.chats[id] != nil {
		id--
	}
	u.chats[id] = &unkeptChat{Chat: store.Chat{ID: id, Title: title, Setup: setup, UpdatedAt: time.Now()}}
	return id, nil
}

func (u *unkept) Get(id int64) (found store.Chat, err error) {
	err = u.with(id, func(chat *unkeptChat) { found = chat.Chat })
	return found, err
}

func (u *unkept) SetSetup(id int64, setup string) error {
	return u.with(id, func(chat *unkeptChat) { chat.Setup = setup })
}

func (u *unkept) Remove(id int64) error {
	return u.with(id, func(*unkeptChat) { delete(u.chats, id) })
}

func (u *unkept) Put(chatID int64, entry store.ChatEntry) (int64, error) {
	err := u.with(chatID, func(chat *unkeptChat) {
		chat.UpdatedAt = time.Now()
		if entry.ID == 0 {
			entry.ID = int64(len(chat.entries) + 1)
			chat.entries = append(chat.entries, entry)
			return
		}
		entry.Exchange = chat.entries[entry.ID-1].Exchange
		chat.entries[entry.ID-1] = entry
	})
	return entry.ID, err
}

func (u *unkept) Entries(chatID, from int64) (entries []store.ChatEntry, err error) {
	err = u.with(chatID, func(chat *unkeptChat) {
		entries = slices.DeleteFunc(slices.Clone(chat.entries), func(entry store.ChatEntry) bool { return entry.ID < from })
	})
	return entries, err
}

func (u *unkept) Exchange(chatID, id int64) ([]byte, error) {
	entries, err := u.Entries(chatID, id)
	if err == nil && (len(entries) == 0 || entries[0].Exchange == nil) {
		err = reject.NotFound("entry %d of that chat has no request", id)
	}
	if err != nil {
		return nil, err
	}
	return entries[0].Exchange, nil
}

func (u *unkept) find(search string) (found []store.Chat) {
	u.mu.Lock()
	defer u.mu.Unlock()
	for _, chat := range u.chats {
		lacks := func(word string) bool {
			return !slices.ContainsFunc(chat.entries, func(entry store.ChatEntry) bool { return strings.Contains(strings.ToLower(entry.Words), word) })
		}
		if !slices.ContainsFunc(strings.Fields(strings.ToLower(search)), lacks) {
			found = append(found, chat.Chat)
		}
	}
	return found
}
