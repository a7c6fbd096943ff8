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

func (s typedSecret) equal(other typedSecret) bool {
	return s.value == other.value && slices.Equal(s.recipients, other.recipients)
}

// typedSecrets returns all those of a file, by their variables.
func (c *Core) typedSecrets(path string) map[string]typedSecret {
	c.flows.mu.Lock()
	defer c.flows.mu.Unlock()
	return maps.Clone(c.flows.secrets[absolute(path)])
}

// secretsAfter returns a file's secrets with the values that an edit has left out of its text.
func (c *Core) secretsAfter(path, text string, values map[string]string) (map[string]typedSecret, error) {
	secrets := map[string]typedSecret{}
	maps.Copy(secrets, c.typedSecrets(path))
	if len(values) == 0 {
		return secrets, nil
	}
	edited, err := flow.Parse(text, nil)
	if err != nil {
		return nil, err
	}
	for variable, value := range values {
		secrets[variable] = typedSecret{value, edited.Recipients(variable)}
	}
	return secrets, nil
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
