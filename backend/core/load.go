package core

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"patchbay/backend/load"
	"patchbay/backend/oauth"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// loadRefresh is how often a watcher hears that a run has got further.
const loadRefresh = 250 * time.Millisecond

// Start records the run as one call and returns. It takes no place in the
// server's queue. Ending ctx, or CancelCall, ends it with what it has measured.
func (t *LoadTest) Start(ctx context.Context, request CallRequest) (*Running, error) {
	if request.Server = t.peer.name; request.Method != wire.CallTool || request.composed() {
		return nil, invalid("a load test needs a tool")
	}
	return t.peer.core.admit(ctx, &request, wire.FromLoad, func(ctx context.Context, running *Running) {
		running.meter, t.masker = t.meter, running.masker
		go t.run(ctx, running, request)
	})
}

// LoadReport returns the measurements of a load test, finished or not, and nil for any other call.
func (c *Core) LoadReport(id int64) (*load.Report, error) {
	if running := c.running(id); running != nil && running.meter != nil {
		return new(running.meter.Report()), nil
	}
	call, err := c.Call(id)
	return load.ReportOf(call.Reply), err
}

func (t *LoadTest) run(ctx context.Context, running *Running, request CallRequest) {
	p, c := t.peer, t.peer.core
	defer close(running.done)
	defer t.Close()
	defer running.cancel()
	go c.publishProgress(ctx, running.ID)
	err := running.record(func() error { return c.store.MarkRunning(running.ID) })
	running.update(func(result *Result) { result.Outcome = wire.Running })
	began := false
	if err == nil {
		err = p.withLink(ctx, t.link, func(s *session.Session) error {
			prepared, err := c.prepareCall(ctx, s, running, request)
			if err != nil {
				return err
			}
			began = true
			return t.press(ctx, s, prepared)
		})
	}
	result, report := running.snapshot(), t.meter.Report()
	if !began {
		running.err = c.recordArguments(running, request, p.knownSchema(request.Kind(), request.Name))
	} else if result.Reply, result.Duration = report.Reply(), report.Summary.Duration(); !running.unrecorded {
		c.storeFrames(p.name, running.ID, []*wire.Frame{result.Reply.Frame})
	}
	switch {
	case errors.Is(err, context.Canceled):
		result.Outcome = wire.Cancelled
	case err != nil:
		result.Outcome, result.Failure = wire.Failed, running.explain(err)
	case report.Summary.Failed > 0:
		result.Outcome = wire.ToolError // the report tells the kinds apart
	default:
		result.Outcome = wire.OK
	}
	c.finish(running, result)
}

func (c *Core) publishProgress(ctx context.Context, id int64) {
	ticks := time.NewTicker(loadRefresh)
	defer ticks.Stop()
	for {
		select {
		case <-ticks.C:
			c.events.publish(LoadChanged, id)
		case <-ctx.Done():
			return
		}
	}
}

// press makes the calls. Its error leads to a sign-in and a new start only if
// the server refused them all for want of one, and so ran none.
func (t *LoadTest) press(ctx context.Context, s *session.Session, request session.Request) error {
	var mayHaveRun atomic.Bool
	err := t.meter.Run(ctx, func(ctx context.Context, number int64) *load.Fault {
		numbered := request
		numbered.CallID = number // its progress token
		reply, err := s.Do(ctx, numbered)
		if !errors.Is(err, oauth.ErrSignIn) {
			mayHaveRun.Store(true)
		}
		if err != nil {
			return t.unanswered(s, err)
		}
		return t.refused(reply)
	})
	if err == nil || errors.Is(err, context.Canceled) || !mayHaveRun.Load() {
		return err
	}
	failure := wire.AsFailure(err, wire.StageCall)
	failure.Cause = nil
	return failure
}

func (t *LoadTest) refused(reply *wire.Reply) *load.Fault {
	outcome := reply.Outcome()
	if outcome == wire.OK {
		return nil
	}
	return &load.Fault{Outcome: outcome, Code: reply.Code(), Message: t.masker.Mask(complaint(reply))}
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

func (t *LoadTest) unanswered(s *session.Session, err error) *load.Fault {
	failure := wire.AsFailure(err, wire.StageCall)
	fault := &load.Fault{Outcome: wire.Failed, Code: int64(failure.Status), Message: t.masker.Mask(failure.Message)}
	fault.Fatal = s.Ended() || slices.Contains(hopeless, failure.Stage)
	// A server that sheds load with a status, or asks what we cannot answer, is alive.
	if _, asked := errors.AsType[*session.Refusal](err); fault.Fatal || failure.Status == 0 && !asked {
		fault.Silence = err
	}
	return fault
}
