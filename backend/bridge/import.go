package bridge

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"patchbay/backend/config"
	"patchbay/backend/core"
	"patchbay/backend/hosts"
	"patchbay/backend/wire"
)

// Paste is what the one box holds: a single command or URL, or else a config.
type Paste struct {
	Server *config.Server `json:"server,omitempty"`
	Names  []string       `json:"names"` // of a config's entries
}

// prose starts with a capitalised word and three plain ones, as hardly any command does.
var prose = wire.Pattern(`^\s*\p{Lu}[\p{Ll}'’]*[,:]?(\s+[\p{L}'’]+[,.:;!?]?){3}(\s|$)`)

var errProse = errors.New("this reads as a sentence. Paste only the command, the URL or the config, or use More options")

// ReadPaste tells a command or a URL, which it splits, from a config.
func (a *API) ReadPaste(text string) (Paste, error) {
	entries, err := hosts.Read(text, "")
	if err != nil {
		return Paste{}, err
	}
	// A config can split as a command too, but not as the one that it defines.
	if server, err := a.core.ParseServer(text); err == nil && len(entries) == 1 && entries[0].Server.Target() == server.Target() {
		if prose().MatchString(text) {
			return Paste{}, errProse
		}
		return Paste{Server: &server, Names: []string{}}, nil
	}
	return Paste{Names: mapped(entries, func(entry hosts.Entry) string {
		return cmp.Or(entry.Server.Name, entry.Server.SuggestName())
	})}, nil
}

// Installed sums up the servers of installed hosts that are not saved here.
type Installed struct {
	Hosts   []string `json:"hosts"`
	Servers int      `json:"servers"`
}

// InstalledServers says what there is to import from the hosts on this machine.
func (a *API) InstalledServers() (Installed, error) {
	candidates, err := a.core.InstalledOffer()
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
	Name      string        `json:"name"`
	Standing  core.Standing `json:"standing"`
	SaveAs    string        `json:"saveAs"`
	FreeName  string        `json:"freeName"`
	Target    string        `json:"target"`
	Variables []string      `json:"variables"` // the names of its variables or headers
	Inputs    []string      `json:"inputs"`    // the names of what will be asked for
	Notes     []string      `json:"notes"`
	Skipped   string        `json:"skipped"`
	Host      string        `json:"host"`
	Path      string        `json:"path"`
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
func (a *API) PreviewImport(source core.ImportSource) (ImportPreview, error) {
	candidates, err := a.core.PreviewImport(a.ctx, source)
	if err != nil {
		return ImportPreview{}, err
	}
	id := a.previews.last.Add(1)
	a.previews.held.Store(id, candidates)
	a.previews.held.Delete(id - previewsHeld)
	return ImportPreview{ID: id, Candidates: mapped(candidates, importCandidate)}, nil
}

func importCandidate(candidate core.Candidate) ImportCandidate {
	// A reason or a note may quote the definition.
	_, hidden := candidate.Server.Hide()
	masked := func(text string) string {
		for mask, secret := range hidden {
			text = strings.ReplaceAll(text, secret, mask)
		}
		return text
	}
	view := ImportCandidate{
		Name: candidate.Server.Name, Standing: candidate.Standing, SaveAs: candidate.SaveAs, FreeName: candidate.FreeName,
		Variables: mapped(slices.Concat(candidate.Server.Env, candidate.Server.Headers), func(pair config.Pair) string { return pair.Name }),
		Inputs:    mapped(candidate.Server.Missing(), func(input config.Input) string { return input.Name }),
		Notes:     mapped(candidate.Notes, masked), Skipped: masked(strings.TrimPrefix(candidate.Skipped, candidate.Path+": ")),
		Host: candidate.Host, Path: candidate.Path,
	}
	if candidate.Standing != core.Skipped {
		view.Target = shownTarget(candidate.Server)
	}
	return view
}

func shownTarget(server config.Server) string {
	public, _ := server.Hide()
	return wire.Escape(public.Target(), "") // so that no part of it can pass for something else
}

// Imported is what an import saved, and what the user should be told of it.
type Imported struct {
	Names   []string `json:"names"`
	Notices []string `json:"notices"`
}

// Import saves the chosen candidates of a preview, all or none.
func (a *API) Import(previewID int64, choices []core.Choice, keepForRun bool) (Imported, error) {
	held, _ := a.previews.held.Load(previewID)
	candidates, ok := held.([]core.Candidate)
	if !ok {
		return Imported{}, errors.New("this preview is out of date: close it and import again")
	}
	names, notices, err := a.core.Import(a.ctx, candidates, choices, keepForRun)
	if err == nil {
		a.previews.held.Delete(previewID)
	}
	return Imported{Names: notNil(names), Notices: notNil(notices)}, err
}
