package flowrun

import (
	"cmp"
	"slices"
	"sync"

	"github.com/tidwall/gjson"

	"patchbay/backend/flow"
	"patchbay/backend/flowfile"
	"patchbay/backend/mask"
	"patchbay/backend/secret"
)

// runSecrets keeps secrets out of the calls and the report of one run of a flow.
type runSecrets struct {
	variables []secret.Secret
	servers   []*mask.Server
	recalled  func() *mask.Recalled // at the first text, since most runs have none
	ofCalls   *mask.Gathered        // nil in a flow that asks no model
}

// newRunSecrets takes a variable for secret if the file leaves it null, or it has a credential's name.
func (r *Runner) newRunSecrets(file *flowfile.File, given map[string]string) *runSecrets {
	secrets := &runSecrets{variables: slices.Clone(file.Secrets), recalled: sync.OnceValue(r.servers.RecallAtHand)}
	if slices.ContainsFunc(file.Flow.Steps, (*flow.Step).IsEval) {
		secrets.ofCalls = &mask.Gathered{}
	}
	for name, value := range given {
		leftNull := slices.ContainsFunc(file.Flow.Vars, func(v flow.Var) bool { return v.Name == name && v.Value == "null" })
		if leftNull || secret.Name(name) {
			secrets.variables = append(secrets.variables, secretsOf(name, gjson.Parse(value))...)
		}
	}
	for _, ref := range file.Refs() {
		server := r.pool.Masks(ref).Server
		server.Declare(secrets.variables)
		secrets.servers = append(secrets.servers, server)
	}
	return secrets
}

// secretsOf returns a secret variable's text. Of an object or a list it returns the texts that could be no ordinary word.
func secretsOf(name string, value gjson.Result) (found []secret.Secret) {
	if text := scalarText(value); text != "" {
		return []secret.Secret{{Label: name, Value: text}}
	}
	if value.Type != gjson.JSON {
		return nil
	}
	for _, member := range value.ForEach {
		if member.Type == gjson.JSON || secret.ReachOf(member.Str) == secret.Everywhere {
			found = append(found, secretsOf(name, member)...)
		}
	}
	return found
}

// scalarText returns a string's text or a number's spelling, else "".
func scalarText(value gjson.Result) string {
	if value.Type == gjson.Number {
		return value.Raw
	}
	return value.Str
}

// in returns the members of some arguments that hold a secret variable.
func (s *runSecrets) in(arguments string) (found []secret.Secret) {
	var walk func(name string, value gjson.Result)
	walk = func(name string, value gjson.Result) {
		if value.Type != gjson.JSON {
			if text := scalarText(value); slices.ContainsFunc(s.variables, func(variable secret.Secret) bool { return variable.Value == text }) {
				found = append(found, secret.Secret{Label: name, Value: text})
			}
			return
		}
		for key, member := range value.ForEach {
			walk(cmp.Or(key.Str, name), member)
		}
	}
	if len(s.variables) > 0 {
		walk("", gjson.Parse(arguments))
	}
	return found
}

func (s *runSecrets) mask(text string) string {
	for _, server := range s.servers {
		text = server.Log().With(s.recalled()).Mask(text)
	}
	return s.ofCalls.Mask(text)
}
