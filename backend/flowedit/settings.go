package flowedit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/check"
	"patchbay/backend/flow"
	"patchbay/backend/wire"
)

var errSecret = errors.New("that value is a secret, and secrets are not written to flows")

// adjust gives a setting the text that was typed for it.
func (e editor) adjust(step string, setting flow.Setting, text string) error {
	value, err := setting.JSON(text)
	if err != nil {
		return err
	}
	key, typed := string(setting), gjson.Parse(value)
	switch {
	case setting == flow.ResourceSetting:
		e.setHidden(step, key, value)
		return nil
	case e.addsSecret(step, typed.String(), gjson.Parse(e.Value(step, key)).String()):
		return errSecret
	case setting == flow.IDSetting:
		e.Rename(step, typed.Str)
		return nil
	case setting == flow.UntilSetting && value == "":
		e.Set(step, string(flow.RetriesSetting), "") // which would count nothing
	case setting == flow.IgnoreSetting:
		for _, id := range wire.Strings(typed) {
			if !check.IsRule(id) {
				return fmt.Errorf("there is no rule called %q", id)
			}
		}
	}
	e.Set(step, key, value)
	return nil
}

// addsSecret is for jq, in which no ${{ }} can stand for a secret. One that the author has written there may stay.
func (e editor) addsSecret(step, expression, written string) bool {
	_, masker := e.maskerFor(step, "")
	known := wire.MaskPattern.FindAllString(masker.Tagged(written), -1)
	for _, found := range wire.MaskPattern.FindAllString(masker.Tagged(expression), -1) {
		if !slices.Contains(known, found) {
			return true
		}
	}
	return false
}

// setAnswers hides the secrets in the answers' values, and refuses one in a condition.
func (e editor) setAnswers(step, answers string) error {
	conditions := func(answers string) string { return strings.Join(wire.Strings(gjson.Get(answers, "#.when")), "\n") }
	if e.addsSecret(step, conditions(answers), conditions(e.Value(step, "answers"))) {
		return errSecret
	}
	e.setHidden(step, "answers", answers)
	return nil
}
