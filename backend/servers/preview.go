package servers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"patchbay/backend/config"
	"patchbay/backend/hosts"
	"patchbay/backend/reject"
	"patchbay/backend/store"
	"patchbay/backend/textfile"
	"patchbay/backend/vault"
	"patchbay/backend/wire"
)

// ImportSource is a paste, a file or, with neither, the installed hosts.
type ImportSource struct {
	Text string `json:"text"`
	Path string `json:"path"` // read unless Text is given; relative paths start beside it
}

// Standing is how a candidate compares with what is saved.
type Standing string

// The standings.
const (
	New      Standing = "new"
	Present  Standing = "saved"    // the same server is there, as SaveAs
	Conflict Standing = "conflict" // another server has its name
	Skipped  Standing = "skipped"  // it defines no server, or its file cannot be read
)

// Candidate is one entry of a source.
type Candidate struct {
	hosts.Entry        // with its values as the source has them
	Host, Path  string // where it was found, for installed hosts
	Standing    Standing
	SaveAs      string // a name of its own, even where the source has none or repeats one
	FreeName    string // for a Conflict, the name that keeps both
	Revision    string // of the saved server called SaveAs, if there is one
}

// PreviewImport reads a source and says what importing it would do. It saves
// and starts nothing.
func (d *Directory) PreviewImport(ctx context.Context, source ImportSource) ([]Candidate, error) {
	candidates, err := d.readSource(source)
	if err != nil {
		return nil, err
	}
	saved, err := d.data.Store.Servers.All()
	if err != nil {
		return nil, err
	}
	alike, taken, revisions := map[string][]store.Server{}, map[string]bool{}, map[string]string{}
	for _, server := range saved {
		key := likeness(server.Definition)
		alike[key], taken[server.Definition.Name] = append(alike[key], server), true
		revisions[server.Definition.Name] = server.Revision()
	}
	named, repeats := names{}, map[string][]*Candidate{}
	isSame := d.sameness()
	ownNames := map[int]string{} // of the entries that are found saved
	for i := range candidates {
		candidate := &candidates[i]
		if candidate.Skipped != "" {
			candidate.Standing = Skipped
			continue
		}
		whole := candidate.Server.Name + wordsOf(candidate.Server)
		isRepeated := func(earlier *Candidate) bool { return isSame(earlier.Server, candidate.Server) }
		if first := slices.IndexFunc(repeats[whole], isRepeated); first >= 0 {
			candidate.Standing, candidate.SaveAs = Present, repeats[whole][first].SaveAs
			continue
		}
		candidate.Standing, candidate.SaveAs = New, named.claim(nameFor(candidate.Server), nil)
		same, err := d.savedAs(ctx, candidate.Server, alike[likeness(candidate.Server)], isSame)
		if err != nil {
			return nil, err
		}
		switch {
		case same != "":
			ownNames[i] = candidate.SaveAs
			candidate.Standing, candidate.SaveAs = Present, same
		case taken[candidate.SaveAs] && candidate.SaveAs != strings.TrimSpace(candidate.Server.Name):
			candidate.SaveAs = named.claim(nameFor(candidate.Server), taken) // a name of our making is no conflict
		case taken[candidate.SaveAs]:
			candidate.Standing, candidate.FreeName = Conflict, named.claim(candidate.SaveAs, taken)
		}
		repeats[whole] = append(repeats[whole], candidate)
	}
	// An entry does not count as saved in a server that another entry may replace.
	for i := range candidates {
		candidate := &candidates[i]
		replaces := func(other Candidate) bool { return other.Standing == Conflict && other.SaveAs == candidate.SaveAs }
		if name, isSaved := ownNames[i]; isSaved && slices.ContainsFunc(candidates, replaces) {
			if taken[name] {
				name = named.claim(name, taken)
			}
			candidate.Standing, candidate.SaveAs = New, name
		}
		candidate.Revision = revisions[candidate.SaveAs]
	}
	return candidates, nil
}

// InstalledOffer returns the installed hosts' servers that resemble no saved one.
// Nobody has asked for it, so it opens no secret.
func (d *Directory) InstalledOffer() ([]Candidate, error) {
	candidates, errSource := d.readSource(ImportSource{})
	saved, errStore := d.data.Store.Servers.All()
	known := map[string]bool{}
	for _, server := range saved {
		known[likeness(server.Definition)] = true
	}
	return slices.DeleteFunc(candidates, func(candidate Candidate) bool {
		return candidate.Skipped != "" || known[likeness(candidate.Server)]
	}), errors.Join(errSource, errStore)
}

func (d *Directory) readSource(source ImportSource) (candidates []Candidate, err error) {
	if source.Text != "" || source.Path != "" {
		entries, err := readEntries(source)
		for _, entry := range entries {
			candidates = append(candidates, Candidate{Entry: entry})
		}
		return candidates, err
	}
	for _, host := range hosts.All {
		for _, path := range host.Files(d.Environment.Lookup) {
			entries, err := readEntries(ImportSource{Path: path})
			if err != nil && !errors.Is(err, hosts.ErrNoServers) {
				entries = []hosts.Entry{{Skipped: err.Error()}}
			}
			for _, entry := range entries {
				candidates = append(candidates, Candidate{Entry: entry, Host: host.Name, Path: path})
			}
		}
	}
	return candidates, nil
}

func readEntries(source ImportSource) (entries []hosts.Entry, err error) {
	path := source.Path
	if path != "" {
		path, err = filepath.Abs(path)
	}
	if err == nil && source.Text == "" {
		source.Text, err = textfile.Read(source.Path)
	}
	if err != nil {
		return nil, reject.Invalid("%w", err)
	}
	if entries, err = hosts.Read(source.Text, path); err != nil {
		return nil, reject.Invalid("%s: %w", cmp.Or(source.Path, "the pasted text"), err)
	}
	return entries, nil
}

// names hands out names that differ, counting on from the last that it gave.
type names map[string]int

func (n names) claim(wanted string, taken map[string]bool) string {
	name := wanted
	for n[name] > 0 || taken[name] {
		n[wanted] = max(n[wanted], 1) + 1
		name = wanted + "-" + strconv.Itoa(n[wanted])
	}
	n[name] = 1
	return name
}

func nameFor(server config.Server) string {
	name := strings.TrimSpace(strings.Join(strings.FieldsFunc(server.Name, unicode.IsControl), " "))
	if name = wire.Clip(strings.TrimLeft(strings.ReplaceAll(name, "://", "/"), "- "), 180); config.CheckName(name) != nil {
		return server.SuggestName()
	}
	return name
}

// likeness is the part of Essence that needs no secret to be opened.
func likeness(server config.Server) string {
	public, _ := server.Hide()
	return fmt.Sprint(wire.MaskPattern.ReplaceAllString(public.Target(), ""), len(server.Env), len(server.Headers))
}

// wordsOf is Essence without the folder.
func wordsOf(server config.Server) string {
	server.Folder = ""
	return server.Essence()
}

// sameness returns the test of whether an entry, b, is the server a.
func (d *Directory) sameness() func(a, b config.Server) bool {
	// Only when needed, since it may start the login shell.
	hostFolders := sync.OnceValue(func() []string { return hosts.OwnFolders(d.Environment.Lookup) })
	isTied := func(server config.Server) bool {
		return server.DependsOnFolder(true) && server.DependsOnFolder(!slices.Contains(hostFolders(), server.Folder))
	}
	return func(a, b config.Server) bool {
		switch {
		case wordsOf(a) != wordsOf(b):
			return false
		case a.Folder == b.Folder:
			return true
		case a.Name == b.Name && b.Folder == "": // a paste of what was exported
			return true
		}
		return !isTied(a) && !isTied(b)
	}
}

// savedAs returns the name that a server is saved under, or "". One whose
// secrets are lost for good counts as different, so that it can be replaced.
func (d *Directory) savedAs(ctx context.Context, server config.Server, alike []store.Server, isSame func(a, b config.Server) bool) (name string, _ error) {
	for _, saved := range alike {
		whole, err := d.Restore(ctx, saved, saved.Definition)
		if errors.Is(err, vault.ErrNeedsPassphrase) || errors.Is(err, vault.ErrNoKeyring) {
			return "", err
		}
		if err == nil && isSame(whole, server) && hasSettingsOf(whole, server) && (name == "" || whole.Name == server.Name) {
			name = whole.Name
		}
	}
	return name, nil
}

// hasSettingsOf reports whether a saved server has the timeouts, OAuth and TLS settings that an entry states. It may have more.
func hasSettingsOf(saved, entry config.Server) bool {
	stated := config.Server{ConnectTimeoutMs: entry.ConnectTimeoutMs, CallTimeoutMs: entry.CallTimeoutMs, OAuth: entry.OAuth, TLS: entry.TLS}
	sameOptional := len(entry.Optional) == 0 || slices.Equal(saved.Optional, entry.Optional)
	// Under another name, it may be another host's guess at the same address.
	sameTransport := saved.Transport == entry.Transport || saved.Name != entry.Name
	return sameOptional && sameTransport && reflect.DeepEqual(saved.Overlay(stated).Clone(), saved.Clone())
}
