package roster

import (
	"cmp"
	"errors"
	"strconv"

	"patchbay/backend/config"
	"patchbay/backend/hosts"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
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
func (r *Roster) ReadPaste(text string) (Paste, error) {
	entries, err := hosts.Read(text, "")
	if err != nil {
		return Paste{}, err
	}
	// A config can split as a command too, but not as the one that it defines.
	if server, err := r.Parse(text); err == nil && len(entries) == 1 && entries[0].Server.Target() == server.Target() {
		if prose().MatchString(text) {
			return Paste{}, errProse
		}
		return Paste{Server: &server, Names: []string{}}, nil
	}
	paste := Paste{Names: []string{}}
	for _, entry := range entries {
		paste.Names = append(paste.Names, cmp.Or(entry.Server.Name, entry.Server.SuggestName()))
	}
	return paste, nil
}

// Parse reads a pasted command or URL, and suggests a free name.
func (r *Roster) Parse(text string) (config.Server, error) {
	server, err := config.ParseTarget(text)
	if err != nil {
		return server, reject.Invalid("%w", err)
	}
	server = server.WithGaps()
	name := server.SuggestName()
	if servers.IsDemo(server) {
		name = servers.DemoName
	}
	server.Name = name
	for n := 2; ; n++ {
		if !r.servers.IsSaved(server.Name) {
			return server, nil
		}
		server.Name = name + "-" + strconv.Itoa(n)
	}
}
