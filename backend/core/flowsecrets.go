package core

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/tidwall/gjson"

	"patchbay/backend/flow"
	"patchbay/backend/mask"
	"patchbay/backend/secret"
)

// runSecrets keeps secrets out of the calls and the report of one run of a flow.
type runSecrets struct {
	variables []secret.Secret
	report    func() *mask.Masker // made at the first text, since most runs have none

	mu     sync.Mutex
	latest []*mask.Masker // of the last calls, which alone know those calls' short secrets
}

// newRunSecrets takes a variable for secret if the file leaves it null, or it has a credential's name.
func (c *Core) newRunSecrets(file *FlowFile, given map[string]string) *runSecrets {
	secrets := &runSecrets{}
	for name, value := range given {
		leftNull := slices.ContainsFunc(file.Flow.Vars, func(v flow.Var) bool { return v.Name == name && v.Value == "null" })
		if text := scalarText(gjson.Parse(value)); text != "" && (leftNull || secret.Name(name)) {
			secrets.variables = append(secrets.variables, secret.Secret{Label: name, Value: text})
		}
	}
	servers := slices.Sorted(maps.Values(file.Peers))
	for _, name := range servers {
		c.peer(name).masks.Declare(secrets.variables)
	}
	secrets.report = sync.OnceValue(func() *mask.Masker { return c.peer(servers[0]).masks.Loose().With(c.recallAtHand()) })
	return secrets
}

// scalarText returns a string's text or a number's spelling, else "".
func scalarText(value gjson.Result) string {
	if value.Type == gjson.Number {
		return value.Raw
	}
	return value.Str
}

// in returns the members of some arguments that hold a secret variable.
func (r *runSecrets) in(arguments string) (found []secret.Secret) {
	var walk func(name string, value gjson.Result)
	walk = func(name string, value gjson.Result) {
		if value.Type != gjson.JSON {
			if text := scalarText(value); slices.ContainsFunc(r.variables, func(variable secret.Secret) bool { return variable.Value == text }) {
				found = append(found, secret.Secret{Label: name, Value: text})
			}
			return
		}
		for key, member := range value.ForEach {
			walk(cmp.Or(key.Str, name), member)
		}
	}
	if len(r.variables) > 0 {
		walk("", gjson.Parse(arguments))
	}
	return found
}

func (r *runSecrets) remember(call *mask.Masker) {
	const most = 100
	r.mu.Lock()
	defer r.mu.Unlock()
	r.latest = append(r.latest[max(0, len(r.latest)-most):], call)
}

func (r *runSecrets) mask(text string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, call := range slices.Backward(r.latest) {
		text = call.MaskOwn(text)
	}
	return r.report().Mask(text)
}
