package fuzzrun

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"patchbay/backend/check"
	"patchbay/backend/fuzz"
	"patchbay/backend/mask"
	"patchbay/backend/platform"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

const (
	// draining is how long the stderr of earlier calls may take to come.
	draining = 15 * time.Millisecond
	// comingBack is how long a server behind a URL gets to be started again by whatever runs it.
	comingBack  = 5 * time.Second
	remotePause = 500 * time.Millisecond
	mostPause   = 30 * time.Second
	mostStderr  = 40
)

var (
	methods   = map[registry.Kind]string{registry.Tool: wire.CallTool, registry.Prompt: wire.GetPrompt, registry.Resource: wire.ReadResource, registry.Template: wire.ReadResource}
	limitsUs  = wire.Pattern(`(?i)too many requests|rate.limit(ed| exceeded| reached)|\b(status|http|code|error):? 429\b`)
	errHungUp = reject.Invalid("the server was disconnected or restarted meanwhile, so the run has ended")
)

// server makes a run's calls the way that all others are made, on the server's own session.
type server struct {
	pool      Pool
	ref       servers.Ref
	isProcess bool
	revision  func() string // changes with its definition
	began     string
	pause     time.Duration // before each call
	wasLost   bool
	spent     map[string]bool // by name

	mu     sync.Mutex
	stderr []string
}

func (s *server) Mask(text string) string { return s.pool.Masks(s.ref).Mask(text) }

func (s *server) Flaws() []wire.Flaw { return s.pool.State(s.ref).Flaws }

func (s *server) HasDied() bool {
	return !s.wasLost && s.pool.State(s.ref).Status == session.Failed
}

func (s *server) Restart(ctx context.Context) error {
	if s.revision() != s.began {
		return errHungUp
	}
	s.pool.HangUp(s.ref)
	s.wasLost = true
	return s.connect(ctx)
}

// connect brings back a server that has died, and never one that the user has disconnected or edited.
func (s *server) connect(ctx context.Context) error {
	if state := s.pool.State(s.ref); state.Status == session.Connected && !s.wasLost {
		return nil
	} else if state.Status == session.Disconnected && !s.wasLost || s.revision() != s.began {
		return errHungUp
	}
	s.wasLost = false
	for deadline := time.Now().Add(comingBack); ; {
		err := s.pool.Connect(ctx, s.ref)
		if err == nil || s.isProcess || time.Now().After(deadline) || !platform.Pause(ctx, comingBack/20) {
			return err
		}
	}
}

func (s *server) hear(line string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stderr = append(s.stderr[max(0, len(s.stderr)+1-mostStderr):], line)
}

func (s *server) heard() (lines []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	lines, s.stderr = s.stderr, nil
	return lines
}

// Call waits, and tries again, for as long as the server says that it is called too often.
func (s *server) Call(ctx context.Context, call fuzz.Call, how fuzz.Sending) (fuzz.Answer, error) {
	usual := s.pause
	for began := time.Now(); ; {
		if s.pause > 0 && !platform.Pause(ctx, s.pause) {
			return fuzz.Answer{}, ctx.Err()
		}
		if err := s.connect(ctx); err != nil {
			return fuzz.Answer{}, err
		}
		waited := time.Since(began)
		answer, err := s.callOnce(ctx, call, how)
		answer.Waited = waited
		if err != nil || !isLimited(answer) || s.spent[call.Name] {
			return answer, err
		}
		// Waiting does not mend a tool's own spent quota, and must not hold up the other tools.
		if answer.Reply != nil && s.pause >= max(4*usual, 2*remotePause) {
			s.pause, s.spent[call.Name] = usual, true
			return answer, nil
		}
		if s.pause = max(2*s.pause, remotePause/2); s.pause > mostPause {
			return answer, wire.Failf(wire.StageHTTP, "the server goes on saying that it is called too often")
		}
	}
}

func isLimited(answer fuzz.Answer) bool {
	if answer.Reply == nil {
		return answer.Failure != nil && answer.Failure.Status == http.StatusTooManyRequests
	}
	said, refuses := check.Refusal(answer.Reply)
	return refuses && limitsUs().MatchString(said)
}

func (s *server) callOnce(ctx context.Context, call fuzz.Call, how fuzz.Sending) (fuzz.Answer, error) {
	if how.Records {
		platform.Pause(ctx, draining)
	}
	s.heard()
	// Progress restarts the call's own clock, and must not do so for ever.
	bounded, cancel := context.WithTimeout(ctx, 3*how.Limit)
	defer cancel()
	var asked atomic.Bool
	running, err := s.pool.Start(bounded, s.ref, pool.Request{Method: methods[call.Kind], Name: call.Name, Arguments: mask.Disarm(call.Arguments)}, pool.CallOptions{
		Source: wire.FromFuzz, Timeout: how.Limit, IsAttempt: !how.Records, OnStarted: func(int64) {},
		Answer: func(context.Context, pool.Question) (*pool.Answer, error) {
			asked.Store(true)
			return &pool.Answer{Action: pool.Decline}, nil
		},
	})
	if errors.Is(err, reject.ErrInvalid) { // such as a value that a template cannot take
		return fuzz.Answer{}, nil
	} else if err != nil {
		return fuzz.Answer{}, err
	}
	result, _ := running.Wait() // one that could not be recorded is still a result
	if how.Linger > 0 {
		platform.Pause(ctx, how.Linger)
	}
	answer := fuzz.Answer{Reply: result.Reply, Failure: result.Failure, Flaws: result.Flaws, Asked: asked.Load(), CallID: result.ID}
	if how.Records {
		answer.Stderr = xslices.Map(s.heard(), s.Mask)
	}
	return s.classed(ctx, answer, result.Outcome == wire.Cancelled && bounded.Err() == nil && !asked.Load(), how.Linger > 0)
}

// classed says whether the server has hung or died, or fails if the run cannot go on.
func (s *server) classed(ctx context.Context, answer fuzz.Answer, wasCancelled, hasLingered bool) (fuzz.Answer, error) {
	failure, open := answer.Failure, s.pool.OpenSession(s.ref)
	isGone := open == nil || open.Ended()
	switch {
	case ctx.Err() != nil:
		return answer, ctx.Err()
	case wasCancelled:
		return answer, errHungUp
	case failure == nil:
		if answer.Died = hasLingered && isGone && s.HasDied(); answer.Died {
			answer.Failure = s.pool.State(s.ref).Failure
		}
	case errors.Is(failure, session.ErrTimedOut):
		answer.Hung = true
	case failure.Stage == wire.StageAuth || failure.Stage == wire.StageSecrets || failure.Stage == wire.StageSettings:
		return answer, failure
	case failure.Status == 0 && failure.Stage != wire.StageDiscovery:
		// A broken stream is a crash only if the server is no longer there.
		answer.Died = isGone || !s.isProcess && s.Restart(ctx) != nil
		answer.Dropped = !answer.Died && !s.isProcess && !answer.Asked
	}
	s.wasLost = s.wasLost || answer.Died
	return answer, nil
}
