package core

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/tidwall/gjson"

	"patchbay/backend/platform"
	"patchbay/backend/registry"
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
	Server string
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

// board holds the open questions.
type board struct {
	turns session.Queue // for an Asker

	mu     sync.Mutex
	lastID int64
	open   []*posted
}

type posted struct {
	Question
	peer   *peer
	answer chan session.Answer
}

func (p *peer) ask(ctx context.Context, asked session.Question) func() (session.Answer, error) {
	c := p.core
	question := &posted{
		Question: Question{Server: p.name, CallID: asked.CallID, Kind: FormQuestion, Params: asked.Params, Confirms: asked.Confirms},
		peer:     p, answer: make(chan session.Answer, 1),
	}
	if asked.Method == session.Sample {
		question.Kind = SamplingQuestion
	} else if asked.Params.Get("mode").Str == "url" {
		question.Kind = URLQuestion
	}
	if wait := c.scripted(ctx, question); wait != nil {
		return wait
	}
	if c.options.Ask != nil {
		return c.askDirectly(ctx, question)
	}
	// An app's call has no tab, and opening one would close the app and cancel the call.
	if running := c.running(question.CallID); running != nil && running.appOf != 0 {
		question.CallID = running.appOf
	}
	c.questions.mu.Lock()
	c.questions.lastID++
	question.ID = c.questions.lastID
	c.questions.open = append(c.questions.open, question)
	c.questions.mu.Unlock()
	c.events.publish(QuestionsChanged, question.CallID)
	return func() (session.Answer, error) {
		select {
		case answer := <-question.answer:
			return answer, nil
		case <-ctx.Done():
			c.takeDown(question)
			return session.Answer{}, context.Cause(ctx)
		}
	}
}

func (c *Core) askDirectly(ctx context.Context, question *posted) func() (session.Answer, error) {
	turn := c.questions.turns.Join()
	return func() (session.Answer, error) {
		defer turn.Leave()
		if err := turn.Wait(ctx); err != nil {
			return session.Answer{}, err
		}
		answer, err := c.options.Ask(ctx, question.Question)
		if ctx.Err() != nil || err != nil {
			return session.Answer{}, cmp.Or(context.Cause(ctx), err)
		}
		return question.encode(answer)
	}
}

// takeDown reports whether the question was still open, which holds for just
// one caller.
func (c *Core) takeDown(question *posted) bool {
	c.questions.mu.Lock()
	place := slices.Index(c.questions.open, question)
	if place >= 0 {
		c.questions.open = slices.Delete(c.questions.open, place, place+1)
	}
	c.questions.mu.Unlock()
	c.events.publish(QuestionsChanged, question.CallID)
	return place >= 0
}

// Questions returns the open questions, oldest first.
func (c *Core) Questions() []Question {
	c.questions.mu.Lock()
	defer c.questions.mu.Unlock()
	questions := make([]Question, len(c.questions.open))
	for i, question := range c.questions.open {
		questions[i] = question.Question
	}
	return questions
}

// Question returns an open question.
func (c *Core) Question(id int64) (Question, error) {
	question, err := c.posted(id)
	if err != nil {
		return Question{}, err
	}
	return question.Question, nil
}

var errSettled = notFound("that question is no longer open")

func (c *Core) posted(id int64) (*posted, error) {
	c.questions.mu.Lock()
	defer c.questions.mu.Unlock()
	for _, question := range c.questions.open {
		if question.ID == id {
			return question, nil
		}
	}
	return nil, errSettled
}

// Answer settles an open question. An answer that cannot be sent leaves it open.
func (c *Core) Answer(id int64, answer Answer) error {
	question, err := c.posted(id)
	if err != nil {
		return err
	}
	encoded, err := question.encode(answer)
	if err != nil {
		return err
	}
	if !c.takeDown(question) {
		return errSettled
	}
	question.answer <- encoded
	return nil
}
