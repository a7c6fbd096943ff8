package coretest

import (
	"patchbay/backend/model"
	"patchbay/backend/models"
	"patchbay/backend/modeltest"
)

// AddScripted saves a model whose replies a script gives.
func (b *Bench) AddScripted(name string, api model.API, script modeltest.Script) *modeltest.Provider {
	b.T.Helper()
	provider := modeltest.Start(b.T, api, script)
	at := provider.Endpoint
	Check(b.T, b.Models.Save(b.T.Context(), models.Edit{Model: models.Model{Name: name, API: api, URL: at.URL, ID: at.ID, Key: at.Key}}))
	return provider
}
