package playground

import (
	"context"
	"maps"
	"slices"

	"patchbay/backend/converse"
	"patchbay/backend/events"
	"patchbay/backend/mask"
	"patchbay/backend/model"
	"patchbay/backend/models"
	"patchbay/backend/reject"
)

// Live is what is happening in a chat that this process runs in the background.
type Live struct {
	Version int64      `json:"version"` // grows with each change
	Stored  int64      `json:"stored"`  // grows with each change of an entry
	Running bool       `json:"running"`
	Sides   []LiveSide `json:"sides"`
	Problem string     `json:"problem,omitempty"` // why the last prompt's turns could not be stored
}

// LiveSide is a reply on its way, which is no entry yet.
type LiveSide struct {
	Text      string    `json:"text"`
	Reasoning string    `json:"reasoning"`
	Waiting   string    `json:"waiting"`
	Approval  *Approval `json:"approval,omitempty"`
	CallID    int64     `json:"callId"` // of the call under way
}

// Busy is a chat in which a model is answering.
type Busy struct {
	ID      int64   `json:"id"`
	Asks    bool    `json:"asks"`    // for an approval
	CallIDs []int64 `json:"callIds"` // of its calls under way
}

// Busy returns those of this process. The topic events.Chats says when to ask again.
func (p *Playground) Busy() (all []Busy) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, id := range slices.Sorted(maps.Keys(p.live)) {
		chat := p.live[id]
		if !chat.Running {
			continue
		}
		busy := Busy{ID: id, Asks: len(chat.verdicts) > 0, CallIDs: []int64{}}
		for _, side := range chat.Sides {
			if side.CallID != 0 {
				busy.CallIDs = append(busy.CallIDs, side.CallID)
			}
		}
		all = append(all, busy)
	}
	return all
}

// Approval is a call that waits for the user.
type Approval struct {
	ID          int64         `json:"id"` // is never used again, so a second click answers nothing
	EntryID     int64         `json:"entryId"`
	Call        converse.Call `json:"call"`
	Destructive bool          `json:"destructive"`
}

// Verdict is the user's answer to an Approval.
type Verdict string

// The verdicts.
const (
	Deny        Verdict = "deny"
	AllowOnce   Verdict = "once"
	AllowInChat Verdict = "chat" // until Patchbay quits, or the tool or its server changes
)

// liveChat is guarded by Playground.mu.
type liveChat struct {
	Live
	changed  chan struct{} // closed at the next change
	stop     context.CancelFunc
	done     chan struct{}
	verdicts map[int64]chan Verdict
	allowed  map[string]bool
	hidden   *mask.Gathered // by its calls; nil before its first prompt in this process
}

// hiddenIn returns what a chat's calls have hidden so far.
func (p *Playground) hiddenIn(id int64) *mask.Gathered {
	p.mu.Lock()
	defer p.mu.Unlock()
	if chat := p.live[id]; chat != nil && chat.hidden != nil {
		return chat.hidden
	}
	return &mask.Gathered{}
}

// keepHidden holds that for the chat's later prompts. Nil forgets it.
func (p *Playground) keepHidden(id int64, hidden *mask.Gathered) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.liveChat(id).hidden = hidden
}

// change edits a chat's state, and wakes those who wait for that.
func (p *Playground) change(id int64, edit func(*liveChat)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	chat := p.liveChat(id)
	stored, asking := chat.Stored, len(chat.verdicts)
	edit(chat)
	if chat.Stored != stored || len(chat.verdicts) != asking {
		p.data.Events.Changed(events.Chats)
	}
	chat.Version++
	close(chat.changed)
	chat.changed = make(chan struct{})
}

func (p *Playground) liveChat(id int64) *liveChat {
	if p.live[id] == nil {
		p.live[id] = &liveChat{changed: make(chan struct{}), verdicts: map[int64]chan Verdict{}, allowed: map[string]bool{}}
	}
	return p.live[id]
}

// Start is Put and Run for the window. It returns the chat's id once the prompt is stored.
func (p *Playground) Start(ctx context.Context, prompt Prompt) (int64, error) {
	p.starting.Lock()
	defer p.starting.Unlock()
	if p.Live(prompt.ChatID).Running {
		return 0, reject.Invalid("the model is still answering: wait, or stop it")
	}
	if err := p.checkModels(prompt.Setup); err != nil {
		return 0, err
	}
	asked, err := p.Put(ctx, prompt, Face{})
	if err != nil {
		return 0, err
	}
	id, done := asked.ChatID, make(chan struct{})
	asked.face = p.windowFace(id)
	ctx, stop := context.WithCancel(ctx)
	p.change(id, func(chat *liveChat) {
		chat.Running, chat.Problem, chat.Sides = true, "", make([]LiveSide, len(prompt.Setup.Sides))
		chat.stop, chat.done = stop, done
		chat.Stored++
	})
	go func() {
		defer close(done)
		defer stop()
		_, err := asked.Run(ctx)
		p.change(id, func(chat *liveChat) {
			chat.Running, chat.Sides = false, nil
			chat.Stored++
			if err != nil {
				chat.Problem = err.Error()
			}
		})
	}()
	return id, nil
}

// checkModels words a missing model for the window, where Put would name a command.
func (p *Playground) checkModels(setup Setup) error {
	saved, err := p.models.All()
	if err != nil {
		return err
	}
	for _, side := range setup.Sides {
		if !slices.ContainsFunc(saved, func(each models.Model) bool { return each.Name == side.Model }) {
			return reject.Invalid("the model %q was removed or renamed: choose one below the prompt", side.Model)
		}
	}
	return nil
}

func (p *Playground) windowFace(id int64) Face {
	return Face{
		OnDelta: func(side int, delta model.Delta) {
			p.change(id, func(chat *liveChat) {
				now := &chat.Sides[side]
				now.Text, now.Reasoning, now.Waiting = now.Text+delta.Text, now.Reasoning+delta.Reasoning, delta.Waiting
			})
		},
		OnEntry: func(entry Entry) {
			p.change(id, func(chat *liveChat) {
				chat.Sides[entry.Side] = LiveSide{}
				for _, call := range entry.Turn.Calls {
					if call.State == converse.Running {
						chat.Sides[entry.Side].CallID = call.CallID
					}
				}
				chat.Stored++
			})
		},
		Approve: func(ctx context.Context, entry Entry, offer *converse.Offer, call converse.Call) bool {
			return p.awaitVerdict(ctx, id, entry, offer, call)
		},
	}
}

func (p *Playground) awaitVerdict(ctx context.Context, id int64, entry Entry, offer *converse.Offer, call converse.Call) (allowed bool) {
	approval := &Approval{ID: p.lastApproval.Add(1), EntryID: entry.ID, Call: call, Destructive: offer.Definition.Destructive}
	verdict := make(chan Verdict, 1)
	p.change(id, func(chat *liveChat) {
		if allowed = chat.allowed[offer.Identity()]; !allowed {
			chat.Sides[entry.Side].Approval, chat.verdicts[approval.ID] = approval, verdict
		}
	})
	if allowed {
		return true
	}
	given := Deny
	select {
	case given = <-verdict:
	case <-ctx.Done():
	}
	p.change(id, func(chat *liveChat) {
		delete(chat.verdicts, approval.ID)
		chat.Sides[entry.Side].Approval = nil
		chat.allowed[offer.Identity()] = chat.allowed[offer.Identity()] || given == AllowInChat
	})
	return given == AllowOnce || given == AllowInChat
}

// Decide answers an Approval.
func (p *Playground) Decide(chatID, approvalID int64, verdict Verdict) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	chat := p.liveChat(chatID)
	waiting := chat.verdicts[approvalID]
	if waiting == nil {
		return reject.NotFound("that call no longer waits for approval")
	}
	delete(chat.verdicts, approvalID)
	waiting <- verdict
	return nil
}

// Live returns a chat's state now.
func (p *Playground) Live(id int64) Live {
	live, _ := p.snapshot(id)
	return live
}

func (p *Playground) snapshot(id int64) (_ Live, changed <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	chat := p.liveChat(id)
	live := chat.Live
	live.Sides = append([]LiveSide{}, live.Sides...)
	return live, chat.changed
}

// Next returns a chat's state as soon as its Version is not the one seen, or ctx ends. A token so needs no event, which may be held back.
func (p *Playground) Next(ctx context.Context, id, seen int64) Live {
	live, changed := p.snapshot(id)
	if live.Version != seen {
		return live
	}
	select {
	case <-changed:
	case <-ctx.Done():
	}
	return p.Live(id)
}

// Stop ends what Start began, and waits until it is stored.
func (p *Playground) Stop(id int64) {
	p.mu.Lock()
	chat := *p.liveChat(id)
	p.mu.Unlock()
	if chat.stop != nil {
		chat.stop()
		<-chat.done
	}
}
