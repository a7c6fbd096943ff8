package store

import (
	"encoding/json"
	"errors"
)

// Models is the saved models.
type Models struct{ *folder }

// Model is a saved model. Its name, URL and key are held as a server's are, and so are sealed and hunted as those are.
type Model struct {
	API, ID string
	Server
}

const modelColumns = "api, model_id, definition, sealed, sealed_prints"

func scanModel(source scanner) (model Model, err error) {
	var definition []byte
	if err := source.Scan(&model.API, &model.ID, &definition, &model.Sealed, &model.SealedPrints); err != nil {
		return model, found(err)
	}
	return model, json.Unmarshal(definition, &model.Definition)
}

// All returns them by name.
func (m *Models) All() ([]Model, error) {
	return all(m.reader, scanModel, "SELECT "+modelColumns+" FROM models ORDER BY name")
}

// Get returns one.
func (m *Models) Get(name string) (Model, error) {
	model, err := scanModel(row(m.reader, "SELECT "+modelColumns+" FROM models WHERE name = ?", name))
	return model, orMissing(err, "there is no model called %q", name)
}

// Save adds a model, in place of the one called previous if that is given. It fails with ErrNameTaken.
func (m *Models) Save(previous string, model Model) error {
	definition, err := json.Marshal(model.Definition)
	if err != nil {
		return err
	}
	return m.write(func(tx transaction) error {
		errDelete := execIn(tx, "DELETE FROM models WHERE name = ?", previous)
		taken, err := column[bool](row(tx, "SELECT count(*) FROM models WHERE name = ?", model.Definition.Name))
		if taken {
			return ErrNameTaken
		}
		return errors.Join(errDelete, err, execIn(tx, "INSERT INTO models (name, "+modelColumns+") VALUES (?, ?, ?, ?, ?, ?)",
			model.Definition.Name, model.API, model.ID, string(definition), model.Sealed, model.SealedPrints))
	})
}

// Remove forgets a model and its key.
func (m *Models) Remove(name string) error {
	_, err := column[int](row(m.writer, "DELETE FROM models WHERE name = ? RETURNING 1", name))
	return orMissing(found(err), "there is no model called %q", name)
}
