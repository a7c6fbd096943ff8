package core

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"patchbay/backend/mask"
	"patchbay/backend/secret"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// Mark is what the user has said of a name.
type Mark = store.Mark

// The marks.
const (
	MarkAuto   = store.Auto
	MarkSecret = store.Hidden
	MarkPlain  = store.Plain
)

// Marks returns the names that are marked for each of a server's tools, prompts
// and templates. Those under "" are for its resources and other requests.
func (c *Core) Marks(server string) (map[string]store.Marks, error) { return c.store.Marks(server) }

// toolOf returns the server and the tool whose marks hold for a past call.
func (c *Core) toolOf(callID int64) (server, tool string, err error) {
	call, err := c.storedCall(callID)
	request := requestOf(call.Call)
	_, tool = request.subject()
	return call.Server, tool, err
}

// MarkOf returns the mark that a name has for the tool of a past call.
func (c *Core) MarkOf(callID int64, name string) (Mark, error) {
	server, tool, err := c.toolOf(callID)
	if err != nil {
		return MarkAuto, err
	}
	byTool, err := c.store.Marks(server)
	return byTool[tool].Of(name), err
}

// MarkInCall is SetMark for the tool of a past call.
func (c *Core) MarkInCall(ctx context.Context, callID int64, name string, mark Mark) (changed int, err error) {
	server, tool, err := c.toolOf(callID)
	if err != nil {
		return 0, err
	}
	return c.SetMark(ctx, server, tool, name, mark)
}

// KeepMarks remembers, for a request's tool, this run's marks of the names in its
// arguments. It returns how many past calls that changed.
func (c *Core) KeepMarks(ctx context.Context, request CallRequest) (changed int, err error) {
	p := c.peer(request.Server)
	p.mu.Lock()
	given := serverMarks(p.extra)
	p.mu.Unlock()
	_, tool := request.subject()
	for name, mark := range given {
		if !mentions(request.Arguments, name) {
			continue
		}
		kept, err := c.store.Marks(p.name)
		if err == nil && kept[tool].Of(name) != mark {
			var count int
			count, err = c.SetMark(ctx, p.name, tool, name, mark)
			changed += count
		}
		if err != nil {
			return changed, err
		}
	}
	return changed, nil
}

// SetMark remembers that a name is secret or plain for a tool, and masks the tool's
// past calls to match. It returns how many of those it changed. If one cannot be
// changed the mark holds all the same, and setting it again goes on with the rest.
func (c *Core) SetMark(ctx context.Context, server, tool, name string, mark Mark) (changed int, err error) {
	if name == "" || !slices.Contains([]Mark{MarkAuto, MarkSecret, MarkPlain}, mark) {
		return 0, invalid("a mark needs a name, and is one of %s, %s and %s", MarkSecret, MarkPlain, MarkAuto)
	}
	if err := errors.Join(c.journal.Flush(), c.store.SetMark(server, tool, name, mark)); err != nil {
		return 0, err
	}
	defer c.historyChanged()
	p := c.peer(server)
	anew := remasking{peer: p, name: name, maskers: p.maskers()}
	ids, errCalls := c.callsNaming(server, tool, name)
	freed := c.freedBy(p.marks()(tool).Of(name), name, ids)
	// Released first, or their values would be hunted in these very calls.
	err = errors.Join(errCalls, c.store.Release(server, tool, name, freed, mark == MarkPlain))
	c.catchUp()
	for i := 0; i < len(ids) && err == nil; i++ {
		var differs bool
		differs, err = anew.call(ctx, ids[i], slices.Contains(freed, ids[i]))
		if differs {
			changed++
			c.dropKept(func(id int64) bool { return id == ids[i] })
		}
	}
	if err != nil {
		err = invalid("%s is marked %s from now on, but past calls stay as they are until it is marked again: %w", name, mark, err)
	}
	if mark == MarkPlain {
		return changed, err
	}
	err = errors.Join(err, c.store.HuntAgain(name, ids)) // those that are still hidden
	if changed > 0 {
		err = errors.Join(err, p.maskLogsAnew())
	}
	sealed, errDrafts := p.sealDrafts(ctx, tool)
	completed, errCompletions := p.maskCompletions(tool, name)
	if changed > 0 || sealed || completed {
		err = errors.Join(err, c.store.Scrub())
	}
	return changed, errors.Join(err, errDrafts, errCompletions)
}

// callsNaming returns those of a tool's finished calls that may have a value under a name.
func (c *Core) callsNaming(server, tool, name string) ([]int64, error) {
	ids, err := c.store.CallsNaming(server, name)
	return slices.DeleteFunc(ids, func(id int64) bool {
		_, subject, err := c.toolOf(id)
		return err != nil || subject != tool
	}), err
}

// freedBy returns those of some calls whose values under a name its mark may give back.
// Taking a mark off frees only what it hid, and not what was hunted there for another tool's sake.
func (c *Core) freedBy(mark Mark, name string, ids []int64) []int64 {
	return slices.DeleteFunc(slices.Clone(ids), func(id int64) bool {
		if mark != MarkAuto {
			return mark == MarkSecret
		}
		call, err := c.store.Call(id)
		return err != nil || !mentions(call.Arguments, name)
	})
}

// mentions reports whether some arguments have a name, as a member or inside a text.
func mentions(arguments, name string) bool {
	shown := wire.MaskPattern.ReplaceAllString(arguments, "hidden")
	return strings.Contains(strings.ToLower(shown), `"`+strings.ToLower(name)+`"`) || len(secret.Under(shown, name)) > 0
}

// remasking brings a tool's past calls in line with a name's new mark.
type remasking struct {
	peer    *peer
	name    string
	maskers func(CallRequest) *mask.Masker
}

// call stores a past call as it would be recorded now, and reports whether that differs.
func (r remasking) call(ctx context.Context, id int64, reveals bool) (differs bool, err error) {
	c := r.peer.core
	call, err := c.store.Call(id)
	request := requestOf(call.Call)
	if err != nil {
		return false, ignoreMissing(err) // pruned meanwhile
	}
	frames, errFrames := c.store.CallFrames(id)
	before, errSecrets := c.store.CallSecrets(id)
	if err := errors.Join(errFrames, errSecrets); err != nil {
		return false, err
	}
	var revealed Revealed
	if reveals {
		if revealed, err = c.reveal(ctx, call.Call, true); err != nil {
			return false, err
		}
	}
	for _, each := range revealed.secrets {
		if strings.EqualFold(each.Label, r.name) {
			r.peer.masks.Forget(each.Value)
		} else {
			request.Secrets = append(request.Secrets, each)
		}
	}
	request.Arguments = revealed.In(request.Arguments)
	masker := r.maskers(request)

	texts := []*string{&call.Arguments, &call.Meta, &call.Name}
	// All are read before any is masked, since a later one may show what an earlier one holds.
	var finishes []func() (string, []store.Secret)
	for _, text := range texts {
		finishes = append(finishes, masker.Record(revealed.In(*text)))
	}
	for i, frame := range frames {
		frame.Body = revealed.In(frame.Body)
		texts = append(texts, &frames[i].Body)
		finishes = append(finishes, masker.RecordBody(&frame))
	}
	var after []store.Secret
	for i, text := range texts {
		masked, kept := finishes[i]()
		differs = differs || masked != *text
		*text = masked
		after = append(after, kept...)
	}
	if !differs {
		return false, nil
	}
	isLost := func(hidden store.Secret) bool {
		return hidden.Sealed == nil && !slices.ContainsFunc(before, func(old store.Secret) bool { return old.Tag == hidden.Tag })
	}
	if slices.ContainsFunc(after, isLost) {
		if _, err := c.vault.Seal(ctx, nil); err != nil {
			return false, fmt.Errorf("their values would be lost: %w", err)
		}
		return r.call(ctx, id, reveals) // with the key that has been asked for
	}
	for _, old := range before {
		if slices.ContainsFunc(texts, func(text *string) bool { return strings.Contains(*text, old.Tag) }) {
			after = append(after, old)
		}
	}
	call.Failure = call.Failure.Masked(masker.Mask)
	return true, c.store.ReplaceCall(call, frames, after)
}

// maskLogsAnew hides what has just been learned in what the server has logged outside its calls.
func (p *peer) maskLogsAnew() error {
	return p.core.store.RewriteLogs(p.name, func(body string) string { return p.masks.Log().Mask(body) })
}

func ignoreMissing(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}
