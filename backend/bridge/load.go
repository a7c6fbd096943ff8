package bridge

import (
	"patchbay/backend/core"
	"patchbay/backend/load"
)

// StartLoad begins a load test and returns the id of the call that stands for it.
func (a *API) StartLoad(request core.CallRequest, plan load.Plan) (int64, error) {
	test, err := a.core.NewLoadTest(request.Server, plan)
	if err != nil {
		return 0, err
	}
	running, err := test.Start(a.ctx, request)
	if err != nil {
		return 0, err
	}
	return running.ID, nil
}

// LoadReport returns a load test's measurements so far, and null for any other call.
func (a *API) LoadReport(id int64) (*load.Report, error) {
	return a.core.LoadReport(id)
}
