package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// answerer settles the questions of one call.
type answerer struct {
	scope scope

	mu   sync.Mutex
	left []Answer // without those that have had their turn
}

func newAnswerer(step *Step, in scope) *answerer {
	in.variables = maps.Clone(in.variables)
	return &answerer{scope: in, left: slices.Clone(step.Answers)}
}

// answer picks the first answer that suits the question and is true of it.
// Answers with the same condition take turns, and the last of them stays.
func (a *answerer) answer(ctx context.Context, sampling bool, params string) (*Answered, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	question := a.scope
	question.input = jsonInput(cmp.Or(params, "{}"))
	var untested error
	for at, answer := range a.left {
		if !answer.suits(sampling) {
			continue
		}
		// A condition written for one kind of question may fail on another.
		if answer.When != nil {
			if holds, err := question.holds(ctx, *answer.When); !holds {
				untested = cmp.Or(untested, err)
				continue
			}
		}
		if slices.ContainsFunc(a.left[at+1:], func(later Answer) bool { return later.suits(sampling) && later.sameWhen(answer) }) {
			a.left = slices.Delete(a.left, at, at+1)
		}
		value, err := answer.Value.fill(ctx, question)
		if err == nil && len(answer.Value.holes) > 0 {
			err = checkAnswer(answer.Action, value)
		}
		return &Answered{answer.Action, value}, err
	}
	return nil, untested
}

// checkAnswer refuses a value that would be ignored while the action is taken all the same, as in `accept: no`.
func checkAnswer(action, value string) error {
	given := gjson.Parse(value)
	word := strings.ToLower(given.String())
	switch {
	case action == "accept" && !given.IsObject() && word != "true" && word != "yes":
		return errors.New("accept takes the form's fields or true: to refuse, write `decline: true`")
	case action != "reply" && meansNo(word):
		return fmt.Errorf("%s takes true: give the answer a `when` to make it depend on something", action)
	}
	return nil
}

func meansNo(word string) bool {
	return slices.Contains([]string{"false", "no", "n", "off"}, strings.ToLower(word))
}

func (a Answer) suits(sampling bool) bool {
	if sampling {
		return a.Action != "accept"
	}
	return a.Action != "reply"
}

func (a Answer) sameWhen(other Answer) bool {
	return a.When != nil && other.When != nil && a.When.Source == other.When.Source
}
