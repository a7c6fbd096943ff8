package bridge

// Counterpart returns the id of a logged request's reply or of a logged
// reply's request, and 0 when the log holds none.
func (a *API) Counterpart(frameID int64) (int64, error) {
	return a.core.Counterpart(frameID)
}
