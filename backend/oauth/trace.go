package oauth

import (
	"sync"
	"time"

	"patchbay/backend/wire"
)

const mostSteps = 200

// Step is one thing that an attempt did. All its text is masked.
type Step struct {
	At       int64  `json:"at"` // Unix milliseconds
	Title    string `json:"title"`
	OK       bool   `json:"ok"`
	Detail   string `json:"detail"`   // what was learnt, or why it was rejected
	Exchange string `json:"exchange"` // the HTTP request and response
	// Ignored marks a stray response at the listener, after which the wait goes on.
	Ignored bool `json:"-"`
}

// trace is the steps of the latest attempt.
type trace struct {
	mask    func(text string) string
	changed func(added *Step)

	mu    sync.Mutex
	steps []Step
}

func (t *trace) list() []Step {
	t.mu.Lock()
	defer t.mu.Unlock()
	return append([]Step{}, t.steps...)
}

func (t *trace) clear() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.steps = nil
}

func (t *trace) note(step Step) {
	step.At, step.Detail, step.Exchange = time.Now().UnixMilli(), t.mask(step.Detail), wire.Clip(t.mask(step.Exchange), 32<<10)
	t.mu.Lock()
	if len(t.steps) < mostSteps {
		t.steps = append(t.steps, step)
	}
	t.mu.Unlock()
	t.changed(&step)
}

// failed notes a step that ends the attempt, and returns its failure.
func (t *trace) failed(title string, failure *wire.Failure) error {
	t.note(Step{Title: title, Detail: failure.Message})
	return failure
}
