package bridge

import "patchbay/backend/registry"

// WhyNoTask says why a tool cannot run as a task. It is "" if it may, or if the server is not connected.
func (a *API) WhyNoTask(server, tool string) (string, error) {
	list, err := a.core.Pool.Catalog(a.server(server), registry.Tool)
	return a.core.Pool.State(a.server(server)).Info.WhyNoTask(list.Find(tool)), err
}
