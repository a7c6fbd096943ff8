package bridge

import (
	"context"
	"errors"

	"patchbay/backend/converse"
	"patchbay/backend/pool"
	"patchbay/backend/wire"
)

// Sampled is a model's draft of an answer, or why there is none. It has neither if it was stopped.
type Sampled struct {
	Sample  *converse.Sample `json:"sample,omitempty"`
	Failure *wire.Failure    `json:"failure,omitempty"`
}

// Sample has a model write the answer to a sampling request, which stays open. It stops an earlier one for that question.
func (a *API) Sample(questionID int64, modelName string) (sampled Sampled, err error) {
	ctx, stop := context.WithCancel(a.ctx)
	defer stop()
	a.StopSample(questionID)
	a.sampling.Store(questionID, &stop)
	defer a.sampling.CompareAndDelete(questionID, &stop)

	endpoint, err := a.core.Models.Open(ctx, modelName)
	if err != nil {
		return sampled, err
	}
	err = a.core.Pool.Questions.WhileOpen(ctx, questionID, func(ctx context.Context, question pool.Question) error {
		sample, err := a.core.Converse.Sampler(endpoint).Answer(ctx, question, nil)
		if err == nil {
			sampled.Sample = &sample
		} else if !errors.Is(err, context.Canceled) {
			sampled.Failure = wire.AsFailure(err, wire.StageCall)
		}
		return nil
	})
	return sampled, err
}

// StopSample stops the model that is writing a question's answer, if one is.
func (a *API) StopSample(questionID int64) {
	if stop, isAsking := a.sampling.Load(questionID); isAsking {
		(*stop.(*context.CancelFunc))()
	}
}
