// Package playground holds chats with a model that uses servers, and keeps them.
package playground

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"patchbay/backend/converse"
	"patchbay/backend/datafolder"
	"patchbay/backend/events"
	"patchbay/backend/model"
	"patchbay/backend/models"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/store"
	"patchbay/backend/xslices"
)

// Setup is what a chat is had with. It may change between prompts.
type Setup struct {
	Servers []ChosenServer  `json:"servers"`
	Sides   []Side          `json:"sides"` // one, or two to compare
	System  string          `json:"system"`
	Limits  converse.Limits `json:"limits"`
}

// ChosenServer is a server with all its tools but some.
type ChosenServer struct {
	Server  string   `json:"server"` // its label
	Without []string `json:"without"`
}

// Side is a model that gets each prompt. Each side has a conversation of its own.
type Side struct {
	Model        string        `json:"model"`
	Descriptions []Description `json:"descriptions"`
}

// Description stands in for that of a tool.
type Description struct {
	Server string `json:"server"`
	Tool   string `json:"tool"`
	Text   string `json:"text"`
}

// Chat is one, without its entries.
type Chat struct {
	ID        int64 // negative for one that lasts only as long as this process
	Title     string
	Setup     Setup
	UpdatedAt time.Time
}

// Entry is a prompt, or a turn of one side. Its text is masked.
type Entry struct {
	ID     int64  `json:"id"`
	Prompt string `json:"prompt,omitempty"`
	// Again marks a prompt that takes the place of the one before, so the model does not see that or its answer.
	Again bool `json:"again,omitempty"`

	Side  int            `json:"side"`
	Model string         `json:"model,omitempty"` // the saved one's name
	Turn  *converse.Turn `json:"turn,omitempty"`
}

// Playground is the chats. It is safe for concurrent use.
type Playground struct {
	data    *datafolder.Folder
	servers *servers.Directory
	models  *models.Book
	engine  *converse.Engine

	noHistory bool
	unkept    unkept

	starting     sync.Mutex // so that a chat takes one prompt at a time
	lastApproval atomic.Int64

	mu   sync.Mutex
	live map[int64]*liveChat
}

// New returns a Playground. With noHistory it stores no chat.
func New(data *datafolder.Folder, directory *servers.Directory, book *models.Book, engine *converse.Engine, noHistory bool) *Playground {
	return &Playground{data: data, servers: directory, models: book, engine: engine, noHistory: noHistory, live: map[int64]*liveChat{}}
}

// shelf is where chats are kept: the store, or memory.
type shelf interface {
	Add(title, setup string) (int64, error)
	Get(id int64) (store.Chat, error)
	SetSetup(id int64, setup string) error
	Remove(id int64) error
	Put(chatID int64, entry store.ChatEntry) (int64, error)
	Entries(chatID, from int64) ([]store.ChatEntry, error)
	Exchange(chatID, id int64) ([]byte, error)
}

func (p *Playground) shelfOf(chatID int64) shelf {
	if chatID < 0 {
		return &p.unkept
	}
	return p.data.Store.Chats
}

func chatOf(stored store.Chat) Chat {
	chat := Chat{ID: stored.ID, Title: stored.Title, UpdatedAt: stored.UpdatedAt}
	_ = json.Unmarshal([]byte(stored.Setup), &chat.Setup) // Put wrote it
	return chat
}

// Chat returns one.
func (p *Playground) Chat(id int64) (Chat, error) {
	stored, err := p.shelfOf(id).Get(id)
	return chatOf(stored), err
}

// Find returns the latest chats that have every word of a search.
func (p *Playground) Find(search string, limit int) ([]Chat, error) {
	stored, err := p.data.Store.Chats.Find(search, limit)
	chats := xslices.Map(append(stored, p.unkept.find(search)...), chatOf)
	slices.SortStableFunc(chats, func(a, b Chat) int { return b.UpdatedAt.Compare(a.UpdatedAt) })
	return chats[:min(len(chats), limit)], err
}

// Remove stops a chat and deletes it. Its calls stay in the history.
func (p *Playground) Remove(id int64) error {
	p.Stop(id)
	p.keepHidden(id, nil)
	defer p.data.Events.Changed(events.Chats)
	return p.shelfOf(id).Remove(id)
}

// Entries returns those of a chat from an id on.
func (p *Playground) Entries(chatID, from int64) ([]Entry, error) {
	stored, err := p.shelfOf(chatID).Entries(chatID, from)
	entries := make([]Entry, len(stored))
	for i, each := range stored {
		err = cmp.Or(err, json.Unmarshal([]byte(each.JSON), &entries[i]))
		entries[i].ID = each.ID
	}
	return entries, err
}

// Exchange returns the request and the reply of a turn, as they were sent.
func (p *Playground) Exchange(chatID, entryID int64) (exchange model.Exchange, err error) {
	stored, err := p.shelfOf(chatID).Exchange(chatID, entryID)
	if err != nil {
		return exchange, err
	}
	return exchange, json.Unmarshal(stored, &exchange)
}

// put stores an entry, and gives a new one its id.
func (p *Playground) put(chatID int64, entry *Entry) (err error) {
	encoded, errEntry := json.Marshal(entry)
	stored := store.ChatEntry{ID: entry.ID, JSON: string(encoded), Words: entry.words()}
	if entry.ID == 0 && entry.Turn != nil && entry.Turn.Reply.Exchange.Request != "" {
		stored.Exchange, err = json.Marshal(entry.Turn.Reply.Exchange)
	}
	if err = errors.Join(err, errEntry); err == nil {
		entry.ID, err = p.shelfOf(chatID).Put(chatID, stored)
	}
	return err
}

func (e Entry) words() string {
	if e.Turn == nil {
		return e.Prompt
	}
	words := []string{e.Model, e.Turn.Reply.Message.Text}
	for _, call := range e.Turn.Calls {
		words = append(words, call.Server, call.Tool, call.Asked.Arguments)
	}
	return strings.Join(words, "\n")
}

// messagesOf returns what one side has seen and said.
func messagesOf(entries []Entry, side int, modelName string) (messages []model.Message) {
	lastPrompt := 0
	for _, entry := range entries {
		switch {
		case entry.Turn == nil:
			if entry.Again {
				messages = messages[:lastPrompt]
			}
			lastPrompt = len(messages)
			messages = append(messages, model.Message{Role: model.User, Text: entry.Prompt})
		case entry.Side == side:
			turn := *entry.Turn
			if entry.Model != modelName { // another model would refuse its signatures
				turn.Reply.Message.Signed, turn.Reply.Message.SignedBy = "", ""
			}
			messages = append(messages, turn.Messages()...)
		}
	}
	return messages
}

func (s Setup) check() error {
	if len(s.Sides) == 0 || len(s.Sides) > 2 {
		return reject.Invalid("a chat has one model, or two to compare")
	}
	if min(s.Limits.Turns, s.Limits.Tokens, s.Limits.ReplyTokens) < 0 {
		return reject.Invalid("a limit cannot be negative")
	}
	return nil
}

// Close stops every chat, and waits until each is stored.
func (p *Playground) Close() {
	p.mu.Lock()
	ids := slices.Collect(maps.Keys(p.live))
	p.mu.Unlock()
	for _, id := range ids {
		p.Stop(id)
	}
}
