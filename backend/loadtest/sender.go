package loadtest

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"patchbay/backend/load"
	"patchbay/backend/mask"
	"patchbay/backend/oauth"
	"patchbay/backend/pool"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// sender is the pool.Sender of a load test.
type sender struct {
	meter *load.Meter
	flaws *flaws
}

// flaws gathers how the replies of a run break the protocol, which the meter counts as answers all the same.
type flaws struct {
	mu    sync.Mutex
	found []wire.Flaw // unmasked
}

func (f *flaws) note(frame *wire.Frame) {
	if frame.Kind != wire.Warning || frame.Fault.Kind == "" || frame.CallID == 0 {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.found = wire.WithFlaw(f.found, wire.Flaw{Rule: frame.Fault.Kind, Message: frame.Body})
}

func (f *flaws) masked(masker *mask.Masker) (flaws []wire.Flaw) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, flaw := range f.found {
		flaws = append(flaws, wire.Flaw{Rule: flaw.Rule, Message: masker.Mask(flaw.Message)})
	}
	return flaws
}

// Conclude puts the report in place of a reply.
func (l sender) Conclude(call *pool.Running, result *pool.Result) {
	result.Flaws = l.flaws.masked(call.Masker)
	report := l.meter.Report()
	result.Reply, result.Duration = report.Reply(), report.Summary.Duration()
	if result.Outcome == wire.OK && report.Summary.Failed > 0 {
		result.Outcome = wire.ToolError // the report tells the kinds apart
	}
}

// Send makes the calls. Its error leads to a sign-in and a new start only if
// the server refused them all for want of one, and so ran none.
func (l sender) Send(ctx context.Context, call *pool.Running, s *session.Session, request session.Request) error {
	var mayHaveRun atomic.Bool
	err := l.meter.Run(ctx, func(ctx context.Context, number int64) *load.Fault {
		numbered := request
		numbered.CallID = number // its progress token
		reply, err := s.Do(ctx, numbered)
		if !errors.Is(err, oauth.ErrSignIn) {
			mayHaveRun.Store(true)
		}
		if err != nil {
			return unanswered(call.Masker, s, err)
		}
		return refused(call.Masker, reply)
	})
	if err == nil || errors.Is(err, context.Canceled) || !mayHaveRun.Load() {
		return err
	}
	failure := wire.AsFailure(err, wire.StageCall)
	failure.Cause = nil
	return failure
}

func refused(masker *mask.Masker, reply *wire.Reply) *load.Fault {
	outcome := reply.Outcome()
	if outcome == wire.OK {
		return nil
	}
	return &load.Fault{Outcome: outcome, Code: reply.Code(), Message: masker.Mask(complaint(reply))}
}

// complaint is all that an error says, since the first block may be the same for every cause.
func complaint(reply *wire.Reply) string {
	if reply.IsError {
		return reply.Value.Get("message").String()
	}
	var texts []string
	for _, text := range reply.Value.Get(`content.#(type=="text")#.text`).Array() {
		texts = append(texts, text.String())
	}
	return cmp.Or(strings.Join(texts, " "), reply.Value.Get("structuredContent").Raw)
}

// hopeless are the stages at which every later call would fail too.
var hopeless = []wire.Stage{wire.StageSecrets, wire.StageDNS, wire.StageConnect, wire.StageTLS, wire.StageAuth}

func unanswered(masker *mask.Masker, s *session.Session, err error) *load.Fault {
	failure := wire.AsFailure(err, wire.StageCall)
	fault := &load.Fault{Outcome: wire.Failed, Code: int64(failure.Status), Message: masker.Mask(failure.Message)}
	fault.Fatal = s.Ended() || slices.Contains(hopeless, failure.Stage)
	// A server that sheds load with a status, or asks what we cannot answer, is alive.
	if _, asked := errors.AsType[*session.Refusal](err); fault.Fatal || failure.Status == 0 && !asked {
		fault.Silence = err
	}
	return fault
}
