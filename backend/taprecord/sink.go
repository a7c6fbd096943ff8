package taprecord

import (
	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/mask"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/session"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// One transaction takes about this much at most, since others wait for it.
const (
	batchFrames = 1000
	batchBytes  = 4 << 20
)

// sink stores what a tap has read, as the calls of this process are stored.
type sink struct {
	opened       Opened
	name, target string
	masks        pool.Masks
	lists        map[registry.Kind]*registry.List // that have passed by
	log          *store.Log
	pages        map[registry.Kind][]gjson.Result // of lists that are under way
	underWay     map[*wire.Paired]*mask.Masker
	batch        batch
}

type batch struct {
	begun     []begunCall
	ended     []*wire.Paired
	frames    []ownedFrame
	bytes     int
	maskerFor func(pool.Request) *mask.Masker // made for each batch, so that a new mark holds within moments
}

type begunCall struct {
	*wire.Paired
	masker    *mask.Masker
	arguments func() (string, []store.Secret)
}

// ownedFrame waits for its call to be given an id.
type ownedFrame struct {
	*wire.Frame
	owner   *wire.Paired
	masking store.Masking
}

func (s *sink) Conceal(secrets []config.Secret) {
	for _, credential := range secrets {
		s.masks.Withhold(credential.Label, credential.Value)
	}
}

func (s *sink) Record(step wire.Step, frames ...*wire.Frame) {
	if frames[len(frames)-1].Direction == wire.Out {
		s.declareAnswers(step)
	} else if step.Message.Kind == wire.Result {
		s.cachePage(step)
	}
	if step.Began {
		s.begin(step.Call)
	}
	masker := s.underWay[step.Call]
	if masker == nil {
		masker = s.outsideCalls(step, frames[len(frames)-1])
	}
	for _, frame := range frames {
		if frame.Cut {
			frame.Body = masker.WithoutCutSecret(frame.Body)
		}
		s.batch.frames = append(s.batch.frames, ownedFrame{frame, step.Call, masker.RecordFrame(frame)})
		s.batch.bytes += len(frame.Body)
	}
	if step.Ended {
		s.End(step.Call)
	}
	if s.batch.bytes > batchBytes || len(s.batch.frames) > batchFrames {
		s.Flush()
	}
}

// outsideCalls returns the masker for a frame of no call. A completion has the marks of its prompt or template.
func (s *sink) outsideCalls(step wire.Step, frame *wire.Frame) *mask.Masker {
	request := step.Request
	if step.Message.Kind == wire.Request {
		request = step.Message
	}
	if request.Method != wire.Complete {
		return s.masks.OutsideCalls(frame)
	}
	masker := s.maskerFor(pool.Request{Method: request.Method, Arguments: request.Params.Raw})
	pool.PlaceCompletion(masker, request.Params, step.Message.Value)
	return masker
}

func (s *sink) maskerFor(request pool.Request) *mask.Masker {
	if s.batch.maskerFor == nil {
		s.batch.maskerFor = s.masks.ForRequests()
	}
	return s.batch.maskerFor(request)
}

// declareAnswers finds the password fields in the host's answers, before any of them is stored.
func (s *sink) declareAnswers(step wire.Step) {
	message := step.Message
	if step.Request.Method == "elicitation/create" {
		s.masks.DeclareAnswer(message.Value.Get("content").Raw, step.Request.Params.Get("requestedSchema").Raw)
	}
	if step.Call != nil && step.Call.Asked.Exists() {
		questions := step.Call.Asked.Map()
		for key, answer := range message.Params.Get("inputResponses").ForEach {
			s.masks.DeclareAnswer(answer.Get("content").Raw, questions[key.Str].Get("params.requestedSchema").Raw)
		}
	}
}

func (s *sink) begin(paired *wire.Paired) {
	call := &paired.Call
	params := session.WithoutOurMeta(paired.Params)
	if call.Name == "" {
		call.Arguments = params
	} else {
		call.Meta = gjson.Get(params, "_meta").Raw
	}
	call.Server, call.Source = s.name, wire.FromTap
	masker := s.maskerFor(pool.RequestOf(*call))
	s.underWay[paired] = masker
	// What the host sent as text must be replayed as text.
	s.batch.begun = append(s.batch.begun, begunCall{paired, masker, masker.Record(mask.Disarm(call.Arguments))})
}

func (s *sink) End(paired *wire.Paired) {
	if paired.Failure != nil {
		paired.Failure = s.masks.Explain(paired.Failure, wire.StageCall, s.target)
	}
	for i, flaw := range paired.Flaws {
		paired.Flaws[i].Message = s.masks.Mask(flaw.Message)
	}
	delete(s.underWay, paired)
	s.batch.ended = append(s.batch.ended, paired)
}

func (s *sink) Flush() {
	taken := s.batch
	s.batch = batch{}
	s.addCalls(taken.begun)
	for _, frame := range taken.frames {
		if frame.owner != nil {
			frame.CallID = frame.owner.ID
		}
		s.log.Record(frame.Frame, frame.masking)
	}
	// The journal holds only so much that it could not write.
	if delayed := insist(func() error { return s.opened.Data.Journal.FinishPaired(taken.ended) }); delayed {
		s.log.Record(wire.Text("", wire.Warning, "The store could not be written for a while, so there may be a gap in the recording before this."), nil)
	}
}

// addCalls stores masked copies, since the pairing goes on comparing the calls with what the host sends.
func (s *sink) addCalls(begun []begunCall) {
	s.opened.Servers.CatchUp()
	stored := make([]*wire.Paired, len(begun))
	for i, each := range begun {
		call, masker := each.Call, each.masker
		// The request's frame has the same secrets, and keeps them.
		call.Arguments, _ = each.arguments()
		call.Method, call.Name, call.Meta = masker.Mask(call.Method), masker.Tagged(call.Name), masker.Tagged(mask.Disarm(call.Meta))
		stored[i] = &wire.Paired{Call: call}
	}
	insist(func() error { return s.opened.Data.Store.Calls.AddPaired(stored) })
	for i, each := range begun {
		each.ID = stored[i].ID
	}
}

func (s *sink) Close() {
	s.Flush()
	_ = s.opened.Close() // all is written
}

// cachePage keeps a list that has passed by from its first page to its last.
func (s *sink) cachePage(step wire.Step) {
	kind, member, ok := session.Listing(step.Request.Method)
	if !ok {
		return
	}
	entries, continued := s.pages[kind]
	delete(s.pages, kind)
	if step.Request.Params.Get("cursor").Type == gjson.Null {
		entries = nil
	} else if !continued {
		return
	}
	entries = append(entries, step.Message.Value.Get(member).Array()...)
	if step.Message.Value.Get("nextCursor").String() != "" {
		s.pages[kind] = entries
		return
	}
	list := registry.Parse(kind, entries)
	s.lists[kind] = list
	s.batch.maskerFor = nil
	_, _ = s.opened.Data.Store.Servers.SaveList(s.name, string(kind), store.List{Entries: s.masks.Mask(list.JSON())}) // a cache
}
