package marks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/datafolder"
	"patchbay/backend/mask"
	"patchbay/backend/pool"
	"patchbay/backend/reject"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// remasking brings a tool's past calls in line with a name's new mark.
type remasking struct {
	data    *datafolder.Folder
	server  string
	masks   pool.Masks
	name    string
	maskers func(pool.Request) *mask.Masker
}

// call stores a past call as it would be recorded now, and reports whether that differs.
func (r remasking) call(ctx context.Context, id int64, reveals bool) (differs bool, err error) {
	call, err := r.data.Store.Calls.Get(id)
	request := pool.RequestOf(call.Call)
	if errors.Is(err, reject.ErrNotFound) {
		return false, nil // pruned meanwhile
	} else if err != nil {
		return false, err
	}
	frames, errFrames := r.data.Store.Frames.OfCall(id)
	before, errSecrets := r.data.Store.Secrets.OfCall(id)
	pins, errPins := r.data.Store.Secrets.PinsOf(id)
	if err := errors.Join(errFrames, errSecrets, errPins); err != nil {
		return false, err
	}
	var revealed mask.Revealed
	if reveals {
		if revealed, err = r.masks.RevealCall(ctx, id, true); err != nil {
			return false, err
		}
	}
	for _, each := range revealed.Secrets {
		if strings.EqualFold(each.Label, r.name) {
			r.masks.Forget(each.Value)
		} else {
			request.Secrets = append(request.Secrets, each)
		}
	}
	request.Name, request.Arguments = revealed.In(request.Name), revealed.In(request.Arguments)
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
	if !differs && !r.renames(before, after) {
		return false, nil
	}
	isLost := func(hidden store.Secret) bool {
		return hidden.Sealed == nil && !hidden.IsPin() && !slices.ContainsFunc(before, func(old store.Secret) bool { return old.Tag == hidden.Tag })
	}
	if slices.ContainsFunc(after, isLost) {
		if _, err := r.data.Vault.Seal(ctx, nil); err != nil {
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
	for i, flaw := range call.Flaws {
		call.Flaws[i].Message = masker.Mask(flaw.Message)
	}
	return true, r.data.Store.Calls.Replace(call, frames, slices.Concat(pins, after))
}

// renames reports whether an earlier Patchbay stored under this name a secret that has only its form. It takes its own name to free that.
func (r remasking) renames(before, after []store.Secret) bool {
	hadName := map[string]bool{}
	for _, old := range before {
		hadName[old.Tag] = strings.EqualFold(old.Name, r.name) && !mask.IsByForm(old.Name)
	}
	return slices.ContainsFunc(after, func(now store.Secret) bool { return hadName[now.Tag] && mask.IsByForm(now.Name) })
}

// logs hides what has just been learned in what the server has logged outside its calls.
func (r remasking) logs() error {
	return r.data.Store.Frames.RewriteLogs(r.server, func(body string) string { return r.masks.Log().Mask(body) })
}

// completions hides a field that has become a secret in the completions that
// were logged for its prompt or template, and reports whether any had it. Those
// hold each start of its value, which no search for the value would find.
func (r remasking) completions(subject string) (changed bool, err error) {
	field := r.name
	type exchange struct {
		masker  *mask.Masker
		ofField bool
	}
	marks := r.masks.Marks()(subject)
	if !pool.IsSecretField(marks, field) {
		return false, nil
	}
	asked := map[string]exchange{} // by the request's id
	hidden := wire.Quote(wire.Mask(field))
	err = r.data.Store.Frames.RewriteCompletions(r.server, func(frame wire.Frame) string {
		body := frame.Body
		if frame.Direction == wire.Out {
			delete(asked, frame.RPCID) // each session counts anew
			params := gjson.Get(body, "params")
			if cmp.Or(params.Get("ref.name").Str, params.Get("ref.uri").Str) == subject {
				masker := r.masks.Masker(marks)
				masker.Declare(params.Get("context").Raw, nil)
				asked[frame.RPCID] = exchange{masker, strings.EqualFold(params.Get("argument.name").Str, field)}
			}
		}
		about, concerned := asked[frame.RPCID]
		if !concerned {
			return body
		}
		if about.ofField {
			body = replaceValue(body, "params.argument.value", hidden)
			suggested := gjson.Get(body, "result.completion.values").Array()
			body = replaceValue(body, "result.completion.values", wire.Array(slices.Repeat([]string{hidden}, len(suggested))))
		}
		body = about.masker.Mask(body)
		changed = changed || body != frame.Body
		return body
	})
	return changed, err
}

// replaceValue changes what JSON has at a path, if it has anything there, and keeps its other bytes.
func replaceValue(text, path, value string) string {
	old := gjson.Get(text, path)
	if !old.Exists() || old.Raw == `""` {
		return text
	}
	return text[:old.Index] + value + text[old.Index+len(old.Raw):]
}
