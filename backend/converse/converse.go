// Package converse lets a model use servers: it asks the model, makes the calls that it wants through
// the pool, and asks again. The playground, `patchbay ask` and evals all run on it.
package converse

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"patchbay/backend/mask"
	"patchbay/backend/model"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// Pool is what this package asks of the pool.
type Pool interface {
	Definition(servers.Ref, registry.Kind, string) (*registry.Definition, error)
	List(context.Context, servers.Ref, registry.Kind) (*registry.List, error)
	Masks(servers.Ref) pool.Masks
	Running(int64) *pool.Running
	Start(context.Context, servers.Ref, pool.Request, pool.CallOptions) (*pool.Running, error)
	State(servers.Ref) pool.State
}

// Engine runs conversations. It is safe for concurrent use.
type Engine struct {
	servers *servers.Directory
	pool    Pool
}

// New returns an Engine.
func New(directory *servers.Directory, p Pool) *Engine { return &Engine{directory, p} }

// Limits bound what one prompt may take. Zero stands for the default.
type Limits struct {
	Turns       int `json:"turns"`
	Tokens      int `json:"tokens"` // of all turns, in and out
	ReplyTokens int `json:"replyTokens"`
}

// The default limits.
const (
	DefaultTurns       = 10
	DefaultTokens      = 200_000
	DefaultReplyTokens = 4096
)

// Setup is who talks, with what, and who is told. Model, Tools and Mask are required.
type Setup struct {
	Model  model.Asker
	Tools  Toolbox
	Mask   Mask
	System string // goes before the servers' instructions
	Limits Limits

	// Allow has globs for the tools that are not read-only, and may be called all the same.
	Allow []string
	// Approve is asked about any other. Without it, those are refused.
	Approve func(context.Context, *Offer, Call) bool
	// ByLabel says that the servers were chosen by their labels. One whose label has come to mean
	// another, as in another environment, is then not called.
	ByLabel bool
	// FirstChoiceOnly ends with the model's first reply, and calls no tool.
	FirstChoiceOnly bool
	// Options, if set, gives those of each call. Its Source and OnStarted are filled in.
	Options func(*Offer) pool.CallOptions

	OnDelta func(model.Delta)
	// OnTurn gets a copy of a turn when its reply has come, and after each change of one of its calls.
	OnTurn func(index int, turn Turn)
	// Hidden takes the secrets of each call, which are masked from then on. Set it to keep them beyond one Run.
	Hidden *mask.Gathered
}

// End says why a model has stopped.
type End string

// The ends.
const (
	Answered    End = "answered"
	CutOff      End = "cutOff"
	Refused     End = "refused"
	TurnLimit   End = "turnLimit"
	TokenLimit  End = "tokenLimit"
	FirstChoice End = "firstChoice"
	Stopped     End = "stopped" // by the user
	Failed      End = "failed"  // see the Failure

	// CutShort is for a call that was cancelled from outside, as by a restart, or that writes and got no answer.
	// A model would make it again, though it may have run.
	CutShort End = "callCancelled"
	// ServerChanged is for a call to a server that is no longer the one whose tools the model was given.
	ServerChanged End = "serverChanged"
)

// Turn is one reply of the model, and what came of its calls. All its text is masked.
type Turn struct {
	Reply   model.Reply   `json:"reply"` // its calls are in Calls
	Calls   []Call        `json:"calls"`
	End     End           `json:"end,omitempty"` // on the last turn of a prompt
	Failure *wire.Failure `json:"failure,omitempty"`
}

// Messages returns what a turn adds to a conversation. Each call gets a result, even if it never ran.
func (t Turn) Messages() []model.Message {
	said := t.Reply.Message
	said.Calls = xslices.Map(t.Calls, func(call Call) model.ToolCall { return call.Asked })
	if len(t.Calls) > 0 {
		return []model.Message{said, {Role: model.User, Results: xslices.Map(t.Calls, Call.result)}}
	}
	if said.Text == "" {
		return nil
	}
	return []model.Message{said}
}

// Transcript is the turns that one prompt has led to. It has at least one.
type Transcript []Turn

// Last returns the turn that says how it ended.
func (t Transcript) Last() Turn { return t[len(t)-1] }

// Usage sums up its tokens.
func (t Transcript) Usage() (sum model.Usage) {
	for _, turn := range t {
		used := turn.Reply.Usage
		sum = model.Usage{Input: sum.Input + used.Input, Output: sum.Output + used.Output, IsEstimated: sum.IsEstimated || used.IsEstimated}
	}
	return sum
}

// Run has the model answer the last of some messages.
func (e *Engine) Run(ctx context.Context, setup Setup, messages []model.Message) (turns Transcript) {
	setup.Hidden = cmp.Or(setup.Hidden, &mask.Gathered{})
	setup.Mask = setup.Mask.With(setup.Hidden)
	request := model.Request{
		System:   strings.TrimSpace(setup.Mask(setup.System) + "\n\n" + setup.Tools.Instructions),
		Messages: xslices.Map(messages, setup.Mask.Message), Tools: setup.Tools.Tools(), MaxTokens: cmp.Or(setup.Limits.ReplyTokens, DefaultReplyTokens),
	}
	for {
		reply, err := setup.Model.Ask(ctx, request, setup.OnDelta)
		turns = append(turns, setup.turnOf(ctx, reply, err))
		turn := &turns[len(turns)-1]
		tell := func() {
			if setup.OnTurn != nil {
				told := *turn
				told.Calls = slices.Clone(turn.Calls)
				setup.OnTurn(len(turns)-1, told)
			}
		}
		if turn.End = cmp.Or(turn.End, setup.endOf(turns)); turn.End == "" {
			turn.End = e.callAll(ctx, setup, turn.Calls, reply.Message.Calls, tell)
		}
		if ctx.Err() != nil && turn.End == "" {
			turn.End = Stopped
		}
		for i := range turn.Calls {
			if turn.Calls[i].State == Pending {
				turn.Calls[i].State = NotRun
			}
		}
		tell()
		if turn.End != "" {
			return turns
		}
		request.Messages = slices.Concat(request.Messages, turn.Messages())
	}
}

func (s Setup) turnOf(ctx context.Context, reply model.Reply, err error) Turn {
	turn := Turn{Reply: s.Mask.Reply(reply), Calls: []Call{}}
	switch {
	case err != nil && ctx.Err() != nil:
		turn.End = Stopped
	case err != nil:
		turn.End, turn.Failure = Failed, wire.AsFailure(err, wire.StageHTTP).Masked(s.Mask)
	default: // the calls of a broken reply may be half written
		turn.Calls = xslices.Map(turn.Reply.Message.Calls, s.Tools.callOf)
	}
	turn.Reply.Message.Calls = nil
	return turn
}

// endOf says why the last turn's calls are not to be made, if they are not.
func (s Setup) endOf(turns Transcript) End {
	switch last := turns.Last(); {
	case last.Reply.Ending == model.CutOff:
		return CutOff
	case last.Reply.Ending == model.Refused:
		return Refused
	case len(last.Calls) == 0:
		return Answered
	case s.FirstChoiceOnly:
		return FirstChoice
	case len(turns) >= cmp.Or(s.Limits.Turns, DefaultTurns):
		return TurnLimit
	case turns.Usage().Total() >= cmp.Or(s.Limits.Tokens, DefaultTokens):
		return TokenLimit
	}
	return ""
}
