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
	servers   []*mask.Server
	recalled  func() *mask.Recalled // at the first text, since most runs have none
}

// newRunSecrets takes a variable for secret if the file leaves it null, or it has a credential's name.
func (c *Core) newRunSecrets(file *FlowFile, given map[string]string) *runSecrets {
	secrets := &runSecrets{recalled: sync.OnceValue(c.recallAtHand)}
	for name, value := range given {
		leftNull := slices.ContainsFunc(file.Flow.Vars, func(v flow.Var) bool { return v.Name == name && v.Value == "null" })
		if text := scalarText(gjson.Parse(value)); text != "" && (leftNull || secret.Name(name)) {
			secrets.variables = append(secrets.variables, secret.Secret{Label: name, Value: text})
		}
	}
	for _, name := range slices.Compact(slices.Sorted(maps.Values(file.Peers))) {
		server := c.peer(name).masks
		server.Declare(secrets.variables)
		secrets.servers = append(secrets.servers, server)
	}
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

func (r *runSecrets) mask(text string) string {
	for _, server := range r.servers {
		text = server.Log().With(r.recalled()).Mask(text)
	}
	return text
}
