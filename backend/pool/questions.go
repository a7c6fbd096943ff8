package pool

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/tidwall/gjson"

	"patchbay/backend/events"
	"patchbay/backend/platform"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/session"
)

// QuestionKind says how a question is answered.
type QuestionKind string

// The kinds of question.
const (
	FormQuestion     QuestionKind = "form"
	SamplingQuestion QuestionKind = "sampling"
	URLQuestion      QuestionKind = "url"
)

// Question is something that a server asks of a person. For sampling,
// wire.Blocks(Params) is the conversation.
type Question struct {
	ID     int64
	Server string // the label of Ref
	Ref    servers.Ref
	CallID int64 // zero when it belongs to the server
	Kind   QuestionKind
	Params gjson.Result // as sent
	// Confirms says that accepting a URL means "I am done there". Without it,
	// accepting means "I am going there", and is sent as the page opens.
	Confirms bool
}

// Message is what the server says with a form.
func (q Question) Message() string { return q.Params.Get("message").String() }

// Schema describes a form's fields.
func (q Question) Schema() []byte { return []byte(q.Params.Get("requestedSchema").Raw) }

// SystemPrompt is that of a sampling request.
func (q Question) SystemPrompt() string { return q.Params.Get("systemPrompt").String() }

// Tools returns those that a sampling request offers the model.
func (q Question) Tools() *registry.List {
	return registry.Parse(registry.Tool, q.Params.Get("tools").Array())
}

// Link is the page that a URL question asks the user to visit.
func (q Question) Link() platform.Link { return platform.InspectLink(q.Params.Get("url").String()) }

// Asker settles a question. Its context ends if the question is withdrawn or
// its call ends.
type Asker func(context.Context, Question) (Answer, error)

// Questions holds the questions that wait for the user. It is safe for concurrent use.
type Questions struct {
	pool  *Pool
	turns session.Queue // for an Asker

	mu     sync.Mutex
	lastID int64
	open   []*asked
}

// asked is a question on its way to an answer.
type asked struct {
	Question
	masks  Masks
	answer chan session.Answer
	gone   chan struct{} // closed when a posted question is no longer open
}

// ask passes a question to its call's own answers, or else to the user. It does not block.
func (p *peer) ask(ctx context.Context, sent session.Question) (wait func() (session.Answer, error)) {
	question := &asked{
		Question: Question{Server: p.ref.String(), Ref: p.ref, CallID: sent.CallID, Kind: FormQuestion, Params: sent.Params, Confirms: sent.Confirms},
		masks:    p.masks, answer: make(chan session.Answer, 1),
	}
	if sent.Method == session.Sample {
		question.Kind = SamplingQuestion
	} else if sent.Params.Get("mode").Str == "url" {
		question.Kind = URLQuestion
	}
	if running := p.pool.Running(sent.CallID); running != nil {
		if wait := running.answer(ctx, question); wait != nil {
			return wait
		}
		question.CallID = cmp.Or(running.Options.AsksAt, question.CallID)
	}
	if p.pool.options.Ask != nil {
		return p.pool.Questions.askInTurn(ctx, question)
	}
	return p.pool.Questions.post(ctx, question)
}

// answer returns nil if the call has no answer of its own.
func (r *Running) answer(ctx context.Context, question *asked) (wait func() (session.Answer, error)) {
	if r.Options.Answer == nil {
		return nil
	}
	answer, err := r.Options.Answer(ctx, question.Question)
	if answer == nil && err == nil {
		return nil
	}
	var encoded session.Answer
	if err == nil {
		encoded, err = question.encode(*answer)
	}
	if err != nil {
		r.update(func(result *Result) { result.Unanswered = err })
		r.cancel()
	}
	return func() (session.Answer, error) { return encoded, err }
}

func (q *Questions) post(ctx context.Context, question *asked) (wait func() (session.Answer, error)) {
	q.mu.Lock()
	q.lastID++
	question.ID = q.lastID
	question.gone = make(chan struct{})
	q.open = append(q.open, question)
	q.mu.Unlock()
	q.pool.data.Events.ChangedFor(events.Questions, question.CallID)
	return func() (session.Answer, error) {
		select {
		case answer := <-question.answer:
			return answer, nil
		case <-ctx.Done():
			q.remove(question)
			return session.Answer{}, context.Cause(ctx)
		}
	}
}

func (q *Questions) askInTurn(ctx context.Context, question *asked) func() (session.Answer, error) {
	turn := q.turns.Join()
	return func() (session.Answer, error) {
		defer turn.Leave()
		if err := turn.Wait(ctx); err != nil {
			return session.Answer{}, err
		}
		answer, err := q.pool.options.Ask(ctx, question.Question)
		if ctx.Err() != nil || err != nil {
			return session.Answer{}, cmp.Or(context.Cause(ctx), err)
		}
		return question.encode(answer)
	}
}

// remove reports whether the question was still open, which holds for just
// one caller.
func (q *Questions) remove(question *asked) bool {
	q.mu.Lock()
	place := slices.Index(q.open, question)
	if place >= 0 {
		q.open = slices.Delete(q.open, place, place+1)
		close(question.gone)
	}
	q.mu.Unlock()
	q.pool.data.Events.ChangedFor(events.Questions, question.CallID)
	return place >= 0
}

// Open returns the open questions, oldest first.
func (q *Questions) Open() []Question {
	q.mu.Lock()
	defer q.mu.Unlock()
	questions := make([]Question, len(q.open))
	for i, question := range q.open {
		questions[i] = question.Question
	}
	return questions
}

// Get returns an open question.
func (q *Questions) Get(id int64) (Question, error) {
	question, err := q.find(id)
	if err != nil {
		return Question{}, err
	}
	return question.Question, nil
}

// WhileOpen runs work on an open question, with a context that ends when the question does.
func (q *Questions) WhileOpen(ctx context.Context, id int64, work func(context.Context, Question) error) error {
	question, err := q.find(id)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		select {
		case <-question.gone:
			stop()
		case <-ctx.Done():
		}
	}()
	return work(ctx, question.Question)
}

var errSettled = reject.NotFound("that question is no longer open")

func (q *Questions) find(id int64) (*asked, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, question := range q.open {
		if question.ID == id {
			return question, nil
		}
	}
	return nil, errSettled
}

// Answer settles an open question. An answer that cannot be sent leaves it open.
func (q *Questions) Answer(id int64, answer Answer) error {
	question, err := q.find(id)
	if err != nil {
		return err
	}
	encoded, err := question.encode(answer)
	if err != nil {
		return err
	}
	if !q.remove(question) {
		return errSettled
	}
	question.answer <- encoded
	return nil
}
