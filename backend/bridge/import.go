package bridge

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"patchbay/backend/config"
	"patchbay/backend/roster"
	"patchbay/backend/servers"
	"patchbay/backend/xslices"
)

// Installed sums up the servers of installed hosts that are not saved here.
type Installed struct {
	Hosts   []string `json:"hosts"`
	Servers int      `json:"servers"`
}

// InstalledServers says what there is to import from the hosts on this machine.
func (a *API) InstalledServers() (Installed, error) {
	candidates, err := a.core.Servers.InstalledOffer()
	installed := Installed{Hosts: []string{}}
	for _, candidate := range candidates {
		installed.Hosts = append(installed.Hosts, candidate.Host)
		installed.Servers++
	}
	installed.Hosts = slices.Compact(installed.Hosts)
	return installed, err
}

// ImportPreview is what importing a source would do.
type ImportPreview struct {
	ID         int64             `json:"id"`
	Candidates []ImportCandidate `json:"candidates"`
}

// ImportCandidate is one entry of a preview, with masks in place of secrets.
type ImportCandidate struct {
	Name      string           `json:"name"`
	Standing  servers.Standing `json:"standing"`
	SaveAs    string           `json:"saveAs"`
	FreeName  string           `json:"freeName"`
	Target    string           `json:"target"`
	Variables []string         `json:"variables"` // the names of its variables or headers
	Inputs    []string         `json:"inputs"`    // the names of what will be asked for
	Notes     []string         `json:"notes"`
	Skipped   string           `json:"skipped"`
	Host      string           `json:"host"`
	Path      string           `json:"path"`
}

// previews holds the latest previews, so that an import saves what was shown
// even if its file has changed since, and no secret has to cross to the page.
type previews struct {
	held sync.Map
	last atomic.Int64
}

// previewsHeld allows for previews that finish out of order.
const previewsHeld = 4

// PreviewImport reads a paste, a file or the installed hosts. It saves and starts nothing.
func (a *API) PreviewImport(source servers.ImportSource) (ImportPreview, error) {
	candidates, err := a.core.Servers.PreviewImport(a.ctx, source)
	if err != nil {
		return ImportPreview{}, err
	}
	id := a.previews.last.Add(1)
	a.previews.held.Store(id, candidates)
	a.previews.held.Delete(id - previewsHeld)
	return ImportPreview{ID: id, Candidates: xslices.Map(candidates, importCandidate)}, nil
}

func importCandidate(candidate servers.Candidate) ImportCandidate {
	view := ImportCandidate{
		Name: candidate.Server.Name, Standing: candidate.Standing, SaveAs: candidate.SaveAs, FreeName: candidate.FreeName,
		Variables: xslices.Map(slices.Concat(candidate.Server.Env, candidate.Server.Headers), func(pair config.Pair) string { return pair.Name }),
		Inputs:    xslices.Map(candidate.Server.OpenInputs(), func(input config.Input) string { return input.Name }),
		Notes:     xslices.Map(candidate.Notes, candidate.Mask), Skipped: candidate.Mask(strings.TrimPrefix(candidate.Skipped, candidate.Path+": ")),
		Host: candidate.Host, Path: candidate.Path,
	}
	if candidate.Standing != servers.Skipped {
		view.Target = candidate.Server.ShownTarget()
	}
	return view
}

// Imported is what an import saved, and what the user should be told of it.
type Imported struct {
	Names   []string `json:"names"`
	Notices []string `json:"notices"`
}

// Import saves the chosen candidates of a preview, all or none.
func (a *API) Import(previewID int64, choices []roster.Choice, keepForRun bool) (Imported, error) {
	held, _ := a.previews.held.Load(previewID)
	candidates, ok := held.([]servers.Candidate)
	if !ok {
		return Imported{}, errors.New("this preview is out of date: read it again")
	}
	names, notices, err := a.core.Roster.Import(a.ctx, candidates, choices, keepForRun)
	if err == nil {
		a.previews.held.Delete(previewID)
	}
	return Imported{Names: notNil(names), Notices: notNil(notices)}, err
}

// ReadPaste tells a command or a URL from a config.
func (a *API) ReadPaste(text string) (roster.Paste, error) { return a.core.Roster.ReadPaste(text) }
