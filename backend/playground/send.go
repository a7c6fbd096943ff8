package playground

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"

	"patchbay/backend/converse"
	"patchbay/backend/events"
	"patchbay/backend/mask"
	"patchbay/backend/model"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

const (
	longestTitle  = 120
	longestPrompt = 1 << 20
)

// Prompt is something to say in a chat.
type Prompt struct {
	ChatID int64  `json:"chatId"` // zero starts one
	Setup  Setup  `json:"setup"`
	Text   string `json:"text"`
	// Again asks the chat's last prompt afresh, in place of Text. The earlier answer is kept, and the model does not see it.
	Again bool `json:"again"`
}

// Face is how a face takes part in a prompt. Each function may be nil, and is called from its side's goroutine.
type Face struct {
	// Servers, if given, are those of the Setup, with this run's overrides.
	Servers []servers.Ref
	Allow   []string
	Approve func(ctx context.Context, entry Entry, offer *converse.Offer, call converse.Call) bool
	OnDelta func(side int, delta model.Delta)
	// OnEntry gets a turn after it is stored, and again after each change.
	OnEntry func(Entry)
}

// Asked is a prompt that is stored, and has yet to be run.
type Asked struct {
	ChatID int64

	playground *Playground
	setup      Setup
	face       Face
	refs       []servers.Ref
	endpoints  []model.Endpoint // by side
	entries    []Entry
	mask       converse.Mask
	hidden     *mask.Gathered
}

// Put checks a prompt and adds it to its chat. With an error nothing is stored, and nothing was sent.
func (p *Playground) Put(ctx context.Context, prompt Prompt, face Face) (asked *Asked, err error) {
	asked = &Asked{ChatID: prompt.ChatID, playground: p, setup: prompt.Setup, face: face, refs: face.Servers}
	if err := prompt.Setup.check(); err != nil {
		return nil, err
	}
	if asked.refs == nil {
		asked.refs = xslices.Map(prompt.Setup.Servers, func(chosen ChosenServer) servers.Ref { return p.servers.Named(chosen.Server) })
	}
	for _, side := range prompt.Setup.Sides {
		endpoint, err := p.models.Open(ctx, side.Model)
		if err != nil {
			return nil, err
		}
		asked.endpoints = append(asked.endpoints, endpoint)
	}
	if prompt.ChatID != 0 {
		if asked.entries, err = p.Entries(prompt.ChatID, 0); err != nil {
			return nil, err
		}
	}
	if prompt.Again {
		prompt.Text = lastPrompt(asked.entries)
	}
	if strings.TrimSpace(prompt.Text) == "" || len(prompt.Text) > longestPrompt {
		return nil, reject.Invalid("a prompt needs some text, and at most 1 MiB of it")
	}
	asked.hidden = p.hiddenIn(prompt.ChatID)
	asked.mask = p.engine.Mask(asked.refs...).With(asked.hidden)
	entry := Entry{Prompt: asked.mask(prompt.Text), Again: prompt.Again}
	if err := asked.keepSetup(entry.Prompt); err != nil {
		return nil, err
	}
	if err := p.put(asked.ChatID, &entry); err != nil {
		return nil, err
	}
	p.keepHidden(asked.ChatID, asked.hidden)
	asked.entries = append(asked.entries, entry)
	p.data.Events.Changed(events.Chats)
	return asked, nil
}

func lastPrompt(entries []Entry) string {
	for _, entry := range slices.Backward(entries) {
		if entry.Turn == nil {
			return entry.Prompt
		}
	}
	return ""
}

// keepSetup makes the chat if it is new. It is stored only if the calls of all its servers are.
func (a *Asked) keepSetup(prompt string) error {
	p := a.playground
	kept := a.setup
	kept.System, kept.Sides = a.mask(kept.System), slices.Clone(kept.Sides)
	for i, side := range kept.Sides {
		kept.Sides[i].Descriptions = xslices.Map(side.Descriptions, func(d Description) Description { return Description{d.Server, d.Tool, a.mask(d.Text)} })
	}
	setup, err := json.Marshal(kept)
	if err != nil {
		return err
	}
	isUnrecorded := p.noHistory || slices.ContainsFunc(a.refs, func(ref servers.Ref) bool { return p.servers.Masked(ref).NoHistory })
	title := wire.Clip(strings.Join(strings.Fields(prompt), " "), longestTitle)
	switch {
	case a.ChatID > 0 && isUnrecorded:
		return reject.Invalid("this chat is kept, and recording is off for one of its servers: start a new chat, which will not be kept")
	case a.ChatID != 0:
		return p.shelfOf(a.ChatID).SetSetup(a.ChatID, string(setup))
	case isUnrecorded:
		a.ChatID, err = p.unkept.Add(title, string(setup))
	default:
		a.ChatID, err = p.data.Store.Chats.Add(title, string(setup))
	}
	return err
}

// Run has each side answer, both at once, and returns their turns. The error says that some could not be stored.
func (a *Asked) Run(ctx context.Context) ([]converse.Transcript, error) {
	transcripts, errs := make([]converse.Transcript, len(a.endpoints)), make([]error, len(a.endpoints))
	var sides sync.WaitGroup
	for side := range a.endpoints {
		sides.Go(func() { transcripts[side], errs[side] = a.runSide(ctx, side) })
	}
	sides.Wait()
	a.playground.data.Events.Changed(events.Chats)
	return transcripts, errors.Join(errs...)
}

func (a *Asked) runSide(ctx context.Context, side int) (_ converse.Transcript, unstored error) {
	// What cannot be kept is not to go on unseen.
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	entry, shown := Entry{}, -1
	keep := func(index int, turn converse.Turn) {
		if index != shown {
			entry, shown = Entry{Side: side, Model: a.setup.Sides[side].Model}, index
		}
		entry.Turn = &turn
		if unstored = cmp.Or(unstored, a.playground.put(a.ChatID, &entry)); unstored != nil {
			stop()
		}
		if a.face.OnEntry != nil {
			a.face.OnEntry(entry)
		}
	}
	tools, err := a.playground.engine.Toolbox(ctx, a.choices(side), a.mask)
	if err != nil {
		turn := converse.Turn{Calls: []converse.Call{}, End: converse.Failed, Failure: wire.AsFailure(err, wire.StageSettings).Masked(a.mask)}
		if ctx.Err() != nil {
			turn.End, turn.Failure = converse.Stopped, nil
		}
		keep(0, turn)
		return converse.Transcript{turn}, unstored
	}
	setup := converse.Setup{
		Model: a.endpoints[side], Tools: tools, Mask: a.mask, System: a.setup.System, Limits: a.setup.Limits, Allow: a.face.Allow, OnTurn: keep,
		ByLabel: a.face.Servers == nil, Hidden: a.hidden,
	}
	if a.face.Approve != nil {
		setup.Approve = func(ctx context.Context, offer *converse.Offer, call converse.Call) bool {
			return a.face.Approve(ctx, entry, offer, call)
		}
	}
	if a.face.OnDelta != nil {
		setup.OnDelta = func(delta model.Delta) { a.face.OnDelta(side, delta) }
	}
	turns := a.playground.engine.Run(ctx, setup, messagesOf(a.entries, side, a.setup.Sides[side].Model))
	return turns, unstored
}

func (a *Asked) choices(side int) (choices []converse.Choice) {
	for i, chosen := range a.setup.Servers {
		choice := converse.Choice{Server: a.refs[i], Without: chosen.Without, Descriptions: map[string]string{}}
		for _, edited := range a.setup.Sides[side].Descriptions {
			if edited.Server == chosen.Server {
				choice.Descriptions[edited.Tool] = edited.Text
			}
		}
		choices = append(choices, choice)
	}
	return choices
}
