package bridge

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"patchbay/backend/models"
	"patchbay/backend/wire"
)

// ModelCheck is what came of contacting a model's address.
type ModelCheck struct {
	IDs     []string      `json:"ids"` // of the models there, if they were asked for
	Ms      float64       `json:"ms"`  // that a try took
	Failure *wire.Failure `json:"failure,omitempty"`
}

// with keeps a provider's failure whole, with its evidence and its hint. Any other error stays one.
func (c ModelCheck) with(err error) (ModelCheck, error) {
	c.IDs = notNil(c.IDs)
	if errors.As(err, &c.Failure) && c.Failure.Stage != wire.StageSecrets {
		return c, nil
	}
	return c, err
}

// Models returns the saved ones, with masks for their keys.
func (a *API) Models() ([]models.Model, error) {
	all, err := a.core.Models.All()
	return notNil(all), err
}

// OfferedModels lists the models at an edit's address.
func (a *API) OfferedModels(edit models.Edit) (ModelCheck, error) {
	ids, err := a.core.Models.Offered(a.ctx, named(edit))
	return ModelCheck{IDs: ids}.with(err)
}

// TryModel asks an edit's model for a few words.
func (a *API) TryModel(edit models.Edit) (ModelCheck, error) {
	reply, err := a.core.Models.Try(a.ctx, named(edit))
	return ModelCheck{Ms: reply.Ms}.with(err)
}

// SaveModel adds or changes a model, and returns its name. One without a name is called after its id.
func (a *API) SaveModel(edit models.Edit) (string, error) {
	if edit.Model.Name == "" {
		all, err := a.core.Models.All()
		if err != nil {
			return "", err
		}
		edit = named(edit)
		wanted := edit.Model.Name
		isTaken := func(other models.Model) bool { return other.Name == edit.Model.Name && other.Name != edit.PreviousName }
		for n := 2; slices.ContainsFunc(all, isTaken); n++ {
			edit.Model.Name = fmt.Sprint(wanted, "-", n)
		}
	}
	return edit.Model.Name, a.core.Models.Save(a.ctx, edit)
}

// RemoveModel forgets a model and its key.
func (a *API) RemoveModel(name string) error { return a.core.Models.Remove(name) }

// named makes a name of an id, which for a local model may be the path of its file.
func named(edit models.Edit) models.Edit {
	const longestName = 48
	file := strings.TrimSuffix(path.Base(strings.ToLower(strings.ReplaceAll(edit.Model.ID, `\`, "/"))), ".gguf")
	words := strings.FieldsFunc(file, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	name := strings.Join(words, "-")
	edit.Model.Name = cmp.Or(edit.Model.Name, strings.TrimRight(name[:min(len(name), longestName)], "-"), "model")
	return edit
}
