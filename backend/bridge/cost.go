package bridge

import (
	"patchbay/backend/core"
	"patchbay/backend/tokens"
)

// Cost estimates the context that a server's tools take; from the cache while it is disconnected.
func (a *API) Cost(server string) (core.Cost, error) {
	return a.core.Cost(a.ctx, server)
}

// ResultCost estimates the context that a call's reply takes.
func (a *API) ResultCost(callID int64) (tokens.Estimate, error) {
	return a.core.ResultCost(callID)
}
