package servers

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/flow"
	"patchbay/backend/secret"
	"patchbay/backend/textfile"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// asSettings lets the texts in some of a project's variables have the references that a server's settings may.
func (p *Project) asSettings(variables ...flow.Var) config.Server {
	settings := config.Server{Transport: config.HTTP, Folder: p.Root(), VariablesFile: p.Current.EnvFile}
	for _, variable := range variables {
		wire.MapStrings(variable.Name, gjson.Parse(variable.Value), func(name, text string) string {
			settings.Headers = append(settings.Headers, config.Pair{Name: name, Value: text})
			return text
		})
	}
	return settings
}

// valuesKey never leaves this process, so a version cannot be used to guess the values.
var valuesKey = rand.Text()

// valuesVersion changes with the values that some settings read from the project's file of variables.
func valuesVersion(settings config.Server) string {
	values, err := settings.FromVariablesFile(textfile.Read)
	sum := hmac.New(sha256.New, []byte(valuesKey))
	sum.Write(fmt.Appendf(nil, "%#v %v", values, err))
	return fmt.Sprintf("%.8x", sum.Sum(nil))
}

// FillInVariable returns the JSON of a project's variable with its references filled in, and the secrets that those have brought.
func (d *Directory) FillInVariable(p *Project, variable flow.Var) (string, []secret.Secret, error) {
	settings := p.asSettings(variable)
	resolved, referenced, err := settings.Resolve(d.Environment.Lookup, textfile.Read)
	if err != nil {
		return "", nil, err
	}
	secrets := xslices.Map(referenced, func(found config.Secret) secret.Secret { return found.Secret })
	place := -1
	value := wire.MapStrings(variable.Name, gjson.Parse(variable.Value), func(name, written string) string {
		place++
		text := resolved.Headers[place].Value
		if text != written && settings.SecretByName(name, text) {
			secrets = append(secrets, secret.Secret{Label: name, Value: text})
		}
		return text
	})
	return value, secrets, nil
}
