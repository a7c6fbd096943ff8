package pool

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"patchbay/backend/events"
	"patchbay/backend/mask"
	"patchbay/backend/session"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// flawIn returns the mistake that a blamed frame shows, with its secrets masked.
func flawIn(frame *wire.Frame, masker *mask.Masker) wire.Flaw {
	text := masker.Mask(frame.Body)
	switch {
	case frame.Fault.Kind == wire.StdoutNoise:
		text = "stdout has a line that is not a message: " + wire.Clip(text, 120)
	case frame.CallID == 0 && frame.Fault.HasPath():
		text = frame.Fault.Method + ": " + text
	case frame.Kind == wire.Stray:
		text = "A frame cannot be read as a message: " + wire.Clip(text, 120)
	}
	return wire.Flaw{Rule: frame.Fault.Kind, Message: text, Method: frame.Fault.Method}
}

// forgetFlawsOfList takes a request, and drops the flaws of the list that it fetches anew.
func (p *peer) forgetFlawsOfList(request *wire.Frame) {
	if _, _, isList := session.Listing(request.Method); !isList || request.CallID != 0 || gjson.Get(request.Body, "params.cursor").Exists() {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.flaws = xslices.Filter(p.flaws, func(flaw wire.Flaw) bool { return flaw.Method != request.Method })
}

// noteFlaw gives a blamed frame's mistake to its call, or else to the connection.
// A line on stdout names no call, so it counts for those that the server is working on.
func (p *peer) noteFlaw(frame *wire.Frame, owner *Running) {
	var blamed []*Running
	if owner != nil {
		blamed = []*Running{owner}
	} else if frame.Fault.Kind == wire.StdoutNoise {
		blamed = slices.DeleteFunc(p.calls(), func(call *Running) bool { return !call.awaitsReply.Load() })
	}
	for _, call := range blamed {
		flaw := flawIn(frame, call.Masker)
		call.mu.Lock()
		call.flaws = wire.WithFlaw(call.flaws, flaw)
		call.mu.Unlock()
	}
	if len(blamed) == 0 && frame.CallID == 0 {
		flaw := flawIn(frame, p.masks.Log())
		p.mu.Lock()
		defer p.mu.Unlock()
		p.flaws = wire.WithFlaw(p.flaws, flaw)
	}
}

func (r *Running) flawsSoFar() []wire.Flaw {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.flaws
}

// awaitVerdict adds the flaws of a large reply, which is shown before it has been judged.
func (r *Running) awaitVerdict(result Result) {
	if result.Reply == nil || result.Reply.Judged == nil {
		return
	}
	<-result.Reply.Judged
	flaws := r.flawsSoFar()
	if len(flaws) == len(result.Flaws) {
		return
	}
	r.err = cmp.Or(r.err, r.record(func() error { return r.data.Store.Calls.SetFlaws(r.ID, flaws) }))
	r.update(func(current *Result) { current.Flaws = flaws })
	r.data.Events.Changed(events.Calls) // lists that have it as finished
}
