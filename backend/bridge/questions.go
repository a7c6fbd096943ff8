package bridge

import (
	"patchbay/backend/platform"
	"patchbay/backend/pool"
	"patchbay/backend/schema"
	"patchbay/backend/viewer"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// Question is something that a server is waiting to be told.
type Question struct {
	ID           int64             `json:"id"`
	Server       string            `json:"server"`
	CallID       int64             `json:"callId"`
	Kind         pool.QuestionKind `json:"kind"`
	Message      string            `json:"message"`
	Shape        *schema.Shape     `json:"shape,omitempty"`
	Defaults     string            `json:"defaults"`
	SystemPrompt string            `json:"systemPrompt"`
	Turns        []Block           `json:"turns"`
	Tools        []OfferedTool     `json:"tools"`
	Link         *platform.Link    `json:"link,omitempty"`
	Confirms     bool              `json:"confirms"` // accepting the link means "done there", not "going there"
	Source       viewer.Source     `json:"source"`
}

// OfferedTool is a tool that a sampling request lets the model call, or that an app registers.
type OfferedTool struct {
	Name        string        `json:"name"`
	Description string        `json:"description"`
	Shape       *schema.Shape `json:"shape"`
}

// Questions returns the open questions, oldest first.
func (a *API) Questions() ([]Question, error) {
	return xslices.Map(a.core.Pool.Questions.Open(), questionView), nil
}

func questionView(question pool.Question) Question {
	view := Question{
		ID: question.ID, Server: question.Server, CallID: question.CallID, Kind: question.Kind,
		Message: wire.Clip(question.Message(), longestText), SystemPrompt: wire.Clip(question.SystemPrompt(), longestText),
		Turns: []Block{}, Tools: []OfferedTool{}, Confirms: question.Confirms, Source: viewer.Source{QuestionID: question.ID},
	}
	switch question.Kind {
	case pool.FormQuestion:
		view.Shape = schema.Resolve(question.Schema())
		view.Defaults = string(view.Shape.Defaults())
	case pool.SamplingQuestion:
		view.Turns = blockViews(view.Source, &wire.Reply{Value: question.Params})
		view.Tools = xslices.Map(question.Tools().Definitions, offeredTool)
	case pool.URLQuestion:
		view.Link = new(question.Link())
	}
	return view
}

// Answer settles a question.
func (a *API) Answer(id int64, answer pool.Answer) error {
	return a.core.Pool.Questions.Answer(id, answer)
}
