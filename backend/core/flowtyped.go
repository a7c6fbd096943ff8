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

func (s typedSecret) isFor(servers []string) bool {
	return !slices.ContainsFunc(servers, func(server string) bool { return !slices.Contains(s.recipients, server) })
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
		if known && variable.Value == "null" && secret.isFor(file.Flow.Recipients(variable.Name)) {
			usable[variable.Name] = secret.value
		}
	}
	return usable
}

// withRecipients ties the values for a run to the servers that the file sends them to
// now, since it may be saved again while it waits for its turn.
func (c *Core) withRecipients(path string, values map[string]string) map[string]typedSecret {
	file, err := c.LoadFlow(path, nil)
	if err != nil || file.Flow == nil {
		return nil
	}
	given := map[string]typedSecret{}
	for variable, value := range values {
		given[variable] = typedSecret{value, file.Flow.Recipients(variable)}
	}
	return given
}

// stillGiven returns the values that a file is missing at its turn, and a problem for each
// that it was not given for those servers. It replaces none that the file has got since.
func (c *Core) stillGiven(file *FlowFile, given map[string]typedSecret) (values map[string]string, lacking flow.Problems) {
	if file.Flow == nil || len(file.Problems) > 0 { // the run reports those, and no values were asked for
		return nil, nil
	}
	values = map[string]string{}
	for _, variable := range c.MissingVars(file) {
		if secret, known := given[variable.Name]; known && secret.isFor(file.Flow.Recipients(variable.Name)) {
			values[variable.Name] = secret.value
			continue
		}
		message := "$" + variable.Name + " was not given for this version of the file: run the flow again to give it"
		lacking = append(lacking, flow.Problem{Line: variable.Line, Message: message})
	}
	return values, lacking
}
