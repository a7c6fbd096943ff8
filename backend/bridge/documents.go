package bridge

import (
	"patchbay/backend/document"
	"patchbay/backend/platform"
	"patchbay/backend/viewer"
)

// DocumentPage returns rows of a source, with some of them folded.
func (a *API) DocumentPage(source viewer.Source, folded []int, from, count int) (document.Page, error) {
	indexed, err := a.core.Viewer.Document(a.ctx, source)
	if err != nil {
		return document.Page{}, err
	}
	return indexed.Page(folded, from, count), nil
}

// FindInDocument returns the rows of a source where query occurs.
func (a *API) FindInDocument(source viewer.Source, query string) (document.Matches, error) {
	indexed, err := a.core.Viewer.Document(a.ctx, source)
	if err != nil {
		return document.Matches{}, err
	}
	return indexed.Find(query), nil
}

// DocumentText returns all of a source.
func (a *API) DocumentText(source viewer.Source) (string, error) {
	source.Base64 = source.IsText // other bytes are copied as they were sent
	text, err := a.core.Viewer.Bytes(a.ctx, source)
	return string(text), err
}

// SaveDocument asks where to save a source, and returns the path; "" when the
// user cancels.
func (a *API) SaveDocument(source viewer.Source) (string, error) {
	data, err := a.core.Viewer.Bytes(a.ctx, source)
	if err != nil {
		return "", err
	}
	path, err := a.window.AskWhereToSave("result" + document.Extension(data))
	if err != nil || path == "" {
		return "", err
	}
	return path, platform.Replace(path, 0o600, data)
}
