package servers

import (
	"slices"

	"patchbay/backend/config"
	"patchbay/backend/mask"
	"patchbay/backend/secret"
	"patchbay/backend/textfile"
)

// ModelMasks returns what masks text that belongs to no server. No server can have its label.
func (d *Directory) ModelMasks() *mask.Server { return d.Masks(Ref{label: "-models"}) }

// FillInModel resolves the references in a model's URL and key, and has the key hunted from now on.
func (d *Directory) FillInModel(definition config.Server) (config.Server, error) {
	definition, referenced, err := definition.Resolve(d.Environment.Lookup, textfile.Read)
	// A local server's key is often a word, such as "ollama", which is no secret elsewhere.
	secrets := slices.DeleteFunc(slices.Concat(definition.Secrets(), referenced), func(each config.Secret) bool { return each.Reach() != secret.Everywhere })
	for _, each := range secrets {
		d.ModelMasks().Withhold(each.Label, each.Value)
	}
	return definition, err
}
