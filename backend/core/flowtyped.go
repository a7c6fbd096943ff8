package core

import (
	"maps"
	"slices"

	"patchbay/backend/flow"
)

// typedSecret is a value that was entered in a step. The file has a variable in
// its place, and only this process knows it.
type typedSecret struct {
	value      string   // JSON
	recipients []string // the servers that it was entered for
}

// typedSecrets returns all those of a file, by their variables.
func (c *Core) typedSecrets(path string) map[string]typedSecret {
	c.flows.mu.Lock()
	defer c.flows.mu.Unlock()
	return maps.Clone(c.flows.secrets[absolute(path)])
}

// rememberSecrets keeps the values that an edit has left out of a file's text.
func (c *Core) rememberSecrets(path, text string, values map[string]string) error {
	if len(values) == 0 {
		return nil
	}
	edited, err := flow.Parse(text, nil)
	if err != nil {
		return err
	}
	c.flows.mu.Lock()
	defer c.flows.mu.Unlock()
	path = absolute(path)
	if c.flows.secrets[path] == nil {
		c.flows.secrets[path] = map[string]typedSecret{}
	}
	for variable, value := range values {
		c.flows.secrets[path][variable] = typedSecret{value, edited.Recipients(variable)}
	}
	c.events.publish(FlowsChanged, 0) // even if the text is the same
	return nil
}

// usableSecrets returns the typed values that a run may use: those that the file
// still leaves null, and sends to no server but the ones they were entered for.
func (c *Core) usableSecrets(file *FlowFile) map[string]string {
	typed := c.typedSecrets(file.Path)
	usable := map[string]string{}
	for _, variable := range file.Flow.Vars {
		secret, known := typed[variable.Name]
		isStranger := func(server string) bool { return !slices.Contains(secret.recipients, server) }
		if known && variable.Value == "null" && !slices.ContainsFunc(file.Flow.Recipients(variable.Name), isStranger) {
			usable[variable.Name] = secret.value
		}
	}
	return usable
}
