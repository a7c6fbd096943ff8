package servers

import (
	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/flow"
	"patchbay/backend/textfile"
	"patchbay/backend/wire"
)

// asSettings lets some of a project's variables have the references that a server's settings may. Only text can.
func (p *Project) asSettings(variables ...flow.Var) config.Server {
	settings := config.Server{Transport: config.HTTP, Folder: p.Root(), VariablesFile: p.Current.EnvFile}
	for _, variable := range variables {
		settings.Headers = append(settings.Headers, config.Pair{Name: variable.Name, Value: gjson.Parse(variable.Value).Str})
	}
	return settings
}

func (p *Project) variableReads() []string { return p.asSettings(p.Current.Vars...).Reads() }

// FillInVariable returns the JSON of a project's variable with its references filled in, and whether one of those is secret.
func (d *Directory) FillInVariable(p *Project, variable flow.Var) (value string, isSecret bool, err error) {
	settings := p.asSettings(variable)
	if gjson.Parse(variable.Value).Type != gjson.String {
		return variable.Value, false, nil
	}
	resolved, secrets, err := settings.Resolve(d.Environment.Lookup, textfile.Read)
	if err != nil {
		return "", false, err
	}
	value = resolved.Headers[0].Value
	isSecret = len(secrets) > 0 || len(settings.Reads()) > 0 && settings.SecretByName(variable.Name, value)
	return wire.Quote(value), isSecret, nil
}
