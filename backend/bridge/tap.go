package bridge

// TapSnippet puts taps in a host's config.
type TapSnippet struct {
	Text     string   `json:"text"`
	Notes    []string `json:"notes"`
	Commands []string `json:"commands"` // to keep running, one for each server with a URL
}

// ExportTapped is Export with a tap in front of each server.
func (a *API) ExportTapped(hostID string, names []string) (TapSnippet, error) {
	snippet, commands, err := a.core.ExportTapped(a.ctx, hostID, names)
	return TapSnippet{Text: snippet.Text, Notes: snippet.Notes, Commands: append([]string{}, commands...)}, err
}
