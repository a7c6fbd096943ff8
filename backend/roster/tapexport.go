package roster

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/hosts"
	"patchbay/backend/platform"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// ExportTapped is Export with a tap in front of each server. The commands are
// those to keep running for the servers that have a URL. A server that cannot be
// tapped is left out with a note, and it is an error if none is left.
func (r *Roster) ExportTapped(ctx context.Context, hostID string, names []string) (snippet hosts.Snippet, commands []string, err error) {
	host, definitions, notes, err := r.serversFor(ctx, hostID, names)
	if err != nil {
		return snippet, nil, err
	}
	program, found := commandLinePath()
	// A host does not pass on the variables by which we found the data folder.
	dataFolder := []string{"--data-folder", platform.Absolute(r.data.Path)}
	var tapped []config.Server
	var refusals []string
	for _, server := range definitions {
		if server.Transport == config.Stdio {
			if servers.IsDemo(server) {
				server.Command = program
			}
			server.Args = slices.Concat([]string{"tap", server.Name}, dataFolder, []string{"--", server.Command}, server.Args)
			server.Command = program
			tapped = append(tapped, server)
			continue
		}
		address, err := r.tappableURL(server)
		if err != nil {
			refusals = append(refusals, fmt.Sprintf("%s cannot be tapped: %v.", server.Name, err))
			continue
		}
		if !server.HasHeader("Authorization") && r.pool.State(servers.SavedAs(server.Name)).Status != session.Connected {
			notes = append(notes, server.Name+": if it signs in with OAuth, the host cannot reach it through a tap. Connect to it here to find out.")
		}
		public, _ := server.Hide()
		target := wire.MaskPattern.ReplaceAllStringFunc(public.URL, func(mask string) string { return "<" + wire.Label(mask) + ">" })
		if target != server.URL || strings.Contains(target, "${") {
			notes = append(notes, server.Name+": fill in the URL in its command.")
		}
		// By name, so that a snippet pasted earlier stays right.
		listen := fmt.Sprintf("127.0.0.1:%d", 17000+crc32.ChecksumIEEE([]byte(server.Name))%1000)
		words := slices.Concat([]string{program, "tap", server.Name, target, "--listen", listen}, dataFolder)
		if server.AllowCleartext {
			words = append(words, "--allow-cleartext")
		}
		commands = append(commands, config.JoinWords(words))
		server.URL = "http://" + listen + address.EscapedPath()
		tapped = append(tapped, server)
	}
	if tapped == nil && refusals != nil {
		return snippet, nil, reject.Invalid("%s", strings.Join(refusals, " "))
	}
	if !found {
		notes = append(notes, "The patchbay command was not found: put its full path in place of patchbay.")
	}
	snippet, err = host.Export(tapped)
	snippet.Notes = append(slices.Insert(snippet.Notes, 0, refusals...), notes...)
	return snippet, commands, err
}

// tappableURL returns a server's URL, or why a host could not reach it through a tap.
func (r *Roster) tappableURL(server config.Server) (*url.URL, error) {
	address, err := platform.WebURL(server.URL)
	switch {
	case err != nil:
		return nil, errors.New("its URL is not known until it connects")
	case server.TLS != config.TLS{}:
		return nil, errors.New("it needs TLS settings, which a tap does not have")
	case r.signIns.UsesOAuth(server):
		return nil, errors.New("it signs in with OAuth, which a host cannot do through a tap. Give it a token in an Authorization header instead")
	}
	return address, nil
}

// commandLinePath looks beside this program, then on PATH. Hosts seldom have the user's PATH.
func commandLinePath() (path string, found bool) {
	const name = "patchbay"
	candidates := []string{name}
	if self, err := os.Executable(); err == nil {
		candidates = []string{filepath.Join(filepath.Dir(self), name), name}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, true
		}
	}
	return name, false
}
