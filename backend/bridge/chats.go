package bridge

import (
	"bytes"
	"context"
	"encoding/json"
	"time"

	"patchbay/backend/converse"
	"patchbay/backend/model"
	"patchbay/backend/playground"
	"patchbay/backend/registry"
	"patchbay/backend/xslices"
)

// ChatRow is a chat in a list.
type ChatRow struct {
	ID        int64  `json:"id"` // negative for one that is not kept
	Title     string `json:"title"`
	UpdatedAt int64  `json:"updatedAt"` // Unix ms
}

// ChatHead is a chat without its entries.
type ChatHead struct {
	Title     string           `json:"title"`
	Setup     playground.Setup `json:"setup"`
	UpdatedAt int64            `json:"updatedAt"` // Unix ms
}

// ChatCursor is how much of a chat the page has. It starts with a Version and a Stored of -1.
type ChatCursor struct {
	Version int64 `json:"version"`
	Stored  int64 `json:"stored"`
	From    int64 `json:"from"` // no entry before this id can change
}

// ChatNews is what has happened in a chat since a cursor.
type ChatNews struct {
	Cursor ChatCursor      `json:"cursor"`
	Live   playground.Live `json:"live"`
	// Entries take the place of those from the earlier cursor's From on. With none, nothing has changed.
	Entries []ChatEntry `json:"entries"`
}

// ChatTool is a tool that a chat can give its model.
type ChatTool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	ReadOnly    bool   `json:"readOnly"`
}

// ChatExchange is a turn's request and reply.
type ChatExchange struct {
	Sent     model.Exchange `json:"sent"`
	Indented string         `json:"indented"` // the request
}

// Chats returns the latest chats that have every word of a search.
func (a *API) Chats(search string, limit int) ([]ChatRow, error) {
	chats, err := a.core.Chats.Find(search, limit)
	return notNil(xslices.Map(chats, func(chat playground.Chat) ChatRow { return ChatRow{chat.ID, chat.Title, chat.UpdatedAt.UnixMilli()} })), err
}

// Chat returns one.
func (a *API) Chat(id int64) (ChatHead, error) {
	chat, err := a.core.Chats.Chat(id)
	chat.Setup.Servers = notNil(chat.Setup.Servers)
	for i, chosen := range chat.Setup.Servers {
		chat.Setup.Servers[i].Without = notNil(chosen.Without)
	}
	for i, side := range chat.Setup.Sides {
		chat.Setup.Sides[i].Descriptions = notNil(side.Descriptions)
	}
	return ChatHead{chat.Title, chat.Setup, chat.UpdatedAt.UnixMilli()}, err
}

// ChatLimits returns those that a zero stands for.
func (a *API) ChatLimits() converse.Limits {
	return converse.Limits{Turns: converse.DefaultTurns, Tokens: converse.DefaultTokens, ReplyTokens: converse.DefaultReplyTokens}
}

// ChatTools returns the tools that a server has for a model; from the cache while it is disconnected.
func (a *API) ChatTools(server string) ([]ChatTool, error) {
	list, err := a.core.Pool.Catalog(a.server(server), registry.Tool)
	tools := []ChatTool{}
	if err != nil {
		return tools, err
	}
	for _, tool := range list.ForModel() {
		if tool.Name != "" && !tool.Rejected && list.Find(tool.Name) == tool {
			tools = append(tools, ChatTool{tool.Name, tool.Description, tool.MayRunUnasked(nil)})
		}
	}
	return tools, nil
}

// BusyChats returns those in which a model is answering.
func (a *API) BusyChats() []playground.Busy { return notNil(a.core.Chats.Busy()) }

// StartChat stores a prompt, has it answered in the background, and returns its chat's id.
func (a *API) StartChat(prompt playground.Prompt) (int64, error) {
	return a.core.Chats.Start(a.ctx, prompt)
}

// NextInChat waits for a chat to change. It gives up after a while, since the page may have stopped listening.
func (a *API) NextInChat(id int64, seen ChatCursor) (ChatNews, error) {
	ctx, cancel := context.WithTimeout(a.ctx, 30*time.Second)
	defer cancel()
	live := a.core.Chats.Next(ctx, id, seen.Version)
	news := ChatNews{Cursor: ChatCursor{live.Version, live.Stored, seen.From}, Live: live, Entries: []ChatEntry{}}
	if live.Stored == seen.Stored {
		return news, a.ctx.Err()
	}
	entries, err := a.core.Chats.Entries(id, seen.From)
	if len(entries) == 0 {
		return news, err
	}
	open := openTurns(entries)
	news.Cursor.From = entries[len(entries)-1].ID + 1
	for _, entry := range entries {
		isOpen := open[entry.Side] == entry.ID
		if isOpen {
			news.Cursor.From = min(news.Cursor.From, entry.ID)
		}
		news.Entries = append(news.Entries, a.chatEntry(entry, isOpen && live.Running))
	}
	return news, err
}

// openTurns returns, by side, the turn that may still change: the last one of the last prompt, unless it has an end.
func openTurns(entries []playground.Entry) map[int]int64 {
	open := map[int]int64{}
	for _, entry := range entries {
		switch {
		case entry.Turn == nil:
			clear(open)
		case entry.Turn.End == "":
			open[entry.Side] = entry.ID
		default:
			delete(open, entry.Side)
		}
	}
	return open
}

// DecideCall answers a call that waits for approval.
func (a *API) DecideCall(chatID, approvalID int64, verdict playground.Verdict) error {
	return a.core.Chats.Decide(chatID, approvalID, verdict)
}

// StopChat ends the answer under way, and waits until it is stored.
func (a *API) StopChat(id int64) { a.core.Chats.Stop(id) }

// RemoveChat deletes a chat. Its calls stay in the history.
func (a *API) RemoveChat(id int64) error { return a.core.Chats.Remove(id) }

// ChatExchange returns the request and the reply of a turn.
func (a *API) ChatExchange(chatID, entryID int64) (ChatExchange, error) {
	sent, err := a.core.Chats.Exchange(chatID, entryID)
	return ChatExchange{sent, indented(sent.Request)}, err
}

// indented changes only the space between tokens, and leaves alone what is not JSON.
func indented(text string) string {
	var spaced bytes.Buffer
	if json.Indent(&spaced, []byte(text), "", "  ") != nil {
		return text
	}
	return spaced.String()
}
