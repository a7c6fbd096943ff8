package store

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"io"
	"strings"
	"time"
)

// Chats is the playground's conversations. All their text is masked before it gets here.
type Chats struct{ *folder }

// Chat is a conversation without its entries.
type Chat struct {
	ID        int64
	Title     string
	Setup     string // JSON
	UpdatedAt time.Time
}

// ChatEntry is a prompt or a turn.
type ChatEntry struct {
	ID       int64 // zero for a new one
	JSON     string
	Words    string // what a search looks in
	Exchange []byte // nil keeps what it has. Entries leaves it out
}

const (
	chatColumns = "id, title, setup, updated_at"
	noChat      = "there is no chat %d"
)

func scanChat(source scanner) (chat Chat, err error) {
	var updated int64
	err = source.Scan(&chat.ID, &chat.Title, &chat.Setup, &updated)
	chat.UpdatedAt = time.UnixMicro(updated)
	return chat, found(err)
}

// Add makes a chat, and returns its id.
func (c *Chats) Add(title, setup string) (int64, error) {
	return insert(c.writer, "INSERT INTO chats (title, setup, updated_at) VALUES (?, ?, ?)", title, setup, time.Now().UnixMicro())
}

// Get returns one.
func (c *Chats) Get(id int64) (Chat, error) {
	chat, err := scanChat(row(c.reader, "SELECT "+chatColumns+" FROM chats WHERE id = ?", id))
	return chat, orMissing(err, noChat, id)
}

// SetSetup replaces a chat's setup.
func (c *Chats) SetSetup(id int64, setup string) error {
	return c.exec("UPDATE chats SET setup = ? WHERE id = ?", setup, id)
}

// Find returns the latest chats that have every word of a search, in any case.
func (c *Chats) Find(search string, limit int) ([]Chat, error) {
	return all(c.reader, scanChat, `SELECT `+chatColumns+` FROM chats WHERE NOT EXISTS (
		SELECT 1 FROM json_each(?) word WHERE NOT EXISTS (SELECT 1 FROM chat_entries WHERE chat_id = chats.id AND instr(words, word.value)))
		ORDER BY updated_at DESC LIMIT ?`, jsonList(strings.Fields(strings.ToLower(search))), limit)
}

// Remove deletes a chat. Its calls stay in the history.
func (c *Chats) Remove(id int64) error {
	_, err := column[int](row(c.writer, "DELETE FROM chats WHERE id = ? RETURNING 1", id))
	return orMissing(found(err), noChat, id)
}

// Put adds or replaces an entry, and returns its id.
func (c *Chats) Put(chatID int64, entry ChatEntry) (id int64, err error) {
	var packed bytes.Buffer
	if entry.Exchange != nil {
		packer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // the level is valid
		_, _ = packer.Write(entry.Exchange)                       // to memory
		_ = packer.Close()
	}
	err = c.write(func(tx transaction) error {
		_, err := column[int](row(tx, "UPDATE chats SET updated_at = ? WHERE id = ? RETURNING 1", time.Now().UnixMicro(), chatID))
		if err != nil {
			return orMissing(found(err), noChat, chatID)
		}
		id, err = column[int64](row(tx, `INSERT INTO chat_entries VALUES (nullif(?1, 0), ?2, ?3, ?4, ?5)
			ON CONFLICT DO UPDATE SET entry = ?3, words = ?4, exchange = coalesce(?5, exchange) RETURNING id`,
			entry.ID, chatID, entry.JSON, strings.ToLower(entry.Words), packed.Bytes()))
		return err
	})
	return cmp.Or(id, entry.ID), err
}

// Entries returns those of a chat from an id on, in order.
func (c *Chats) Entries(chatID, from int64) ([]ChatEntry, error) {
	return all(c.reader, func(source scanner) (entry ChatEntry, err error) {
		err = source.Scan(&entry.ID, &entry.JSON)
		return entry, err
	}, "SELECT id, entry FROM chat_entries WHERE chat_id = ? AND id >= ? ORDER BY id", chatID, from)
}

// Exchange returns that of an entry.
func (c *Chats) Exchange(chatID, id int64) ([]byte, error) {
	packed, err := column[[]byte](row(c.reader, "SELECT exchange FROM chat_entries WHERE chat_id = ? AND id = ? AND exchange IS NOT NULL", chatID, id))
	if err != nil {
		return nil, orMissing(found(err), "entry %d of chat %d has no request", id, chatID)
	}
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	exchange, err := io.ReadAll(unpacker)
	return exchange, errors.Join(err, unpacker.Close())
}
