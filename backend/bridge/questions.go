package bridge

import (
	"patchbay/backend/core"
	"patchbay/backend/schema"
	"patchbay/backend/wire"
)

// Question is something that a server is waiting to be told.
type Question struct {
	ID           int64         `json:"id"`
	Server       string        `json:"server"`
	CallID       int64         `json:"callId"`
	Kind         string        `json:"kind" ts_type:"'form' | 'sampling'"`
	Message      string        `json:"message"`
	Shape        *schema.Shape `json:"shape,omitempty"`
	Defaults     string        `json:"defaults"`
	SystemPrompt string        `json:"systemPrompt"`
	Turns        []Block       `json:"turns"`
	Source       core.Source   `json:"source"`
}

// Questions returns the open questions, oldest first.
func (a *API) Questions() (_ []Question, err error) {
	defer guard(&err)
	return mapped(a.core.Questions(), questionView), nil
}

func questionView(question core.Question) Question {
	view := Question{
		ID: question.ID, Server: question.Server, CallID: question.CallID, Kind: string(question.Kind),
		Message: wire.Clip(question.Message(), longestText), SystemPrompt: wire.Clip(question.SystemPrompt(), longestText),
		Turns: []Block{}, Source: core.Source{QuestionID: question.ID},
	}
	switch question.Kind {
	case core.FormQuestion:
		view.Shape = schema.Resolve(question.Schema())
		view.Defaults = string(view.Shape.Defaults())
	case core.SamplingQuestion:
		view.Turns = blockViews(view.Source, question.Params)
	}
	return view
}

// Answer settles a question.
func (a *API) Answer(id int64, answer core.Answer) (err error) {
	defer guard(&err)
	return a.core.Answer(id, answer)
}
