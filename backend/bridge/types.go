package bridge

import (
	"patchbay/backend/codegen"
	"patchbay/backend/viewer"
	"patchbay/backend/xslices"
)

// GeneratedFiles returns a source for each file of a server's types.
func (a *API) GeneratedFiles(server string) ([]viewer.Source, error) {
	files, err := a.core.Generate.ForServer(a.ctx, a.server(server))
	return xslices.Map(files, func(file codegen.File) viewer.Source {
		return viewer.Source{Server: server, Generated: file.Name, Revision: checksum(file.Text)}
	}), err
}

// SaveTypes asks for a folder, writes a server's generated files there, and
// returns it; "" when the user cancels.
func (a *API) SaveTypes(server string) (string, error) {
	folder, err := a.window.AskForPath("Save the types to a folder", true)
	if err != nil || folder == "" {
		return "", err
	}
	return folder, a.core.Generate.WriteServer(a.ctx, a.server(server), folder)
}

// CodeName returns what generated code calls a tool.
func (a *API) CodeName(server, tool string) (string, error) {
	return a.core.Generate.CodeName(a.server(server), tool)
}
