package bridge

import (
	"patchbay/backend/core"
	"patchbay/backend/registry"
	"patchbay/backend/tokens"
)

// Cost estimates the context that a server's tools take; from the cache while it is disconnected.
func (a *API) Cost(server string) (_ core.Cost, err error) {
	defer guard(&err)
	list, err := a.core.Catalog(server, registry.Tool)
	if err != nil {
		return core.Cost{}, err
	}
	return core.CostOf(a.ctx, list)
}

// ResultCost estimates the context that a call's reply takes.
func (a *API) ResultCost(callID int64) (_ tokens.Estimate, err error) {
	defer guard(&err)
	return a.core.ResultCost(callID)
}
