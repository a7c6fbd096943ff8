package core

import (
	"context"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/hosts"
	"patchbay/backend/platform"
	"patchbay/backend/wire"
)

// ExportTapped is Export with a tap in front of each server. The commands are
// those to keep running for the servers that have a URL.
func (c *Core) ExportTapped(ctx context.Context, hostID string, names []string) (snippet hosts.Snippet, commands []string, err error) {
	program, found := commandLinePath()
	var notes []string
	if !found {
		notes = append(notes, "The patchbay command was not found: put its full path in place of patchbay.")
	}
	snippet, err = c.export(ctx, hostID, names, func(server config.Server) (config.Server, error) {
		if server.Transport == config.Stdio {
			if isDemo(server) {
				server.Command = program
			}
			server.Command, server.Args = program, slices.Concat([]string{"tap", server.Name, "--", server.Command}, server.Args)
			return server, nil
		}
		address, err := platform.WebURL(server.URL)
		if err != nil {
			return server, invalid("%s cannot be tapped from here, because its URL is not known until it connects", server.Name)
		}
		public, _ := server.Hide()
		target := wire.MaskPattern.ReplaceAllStringFunc(public.URL, func(mask string) string { return "<" + wire.Label(mask) + ">" })
		if target != server.URL || strings.Contains(target, "${") {
			notes = append(notes, server.Name+": fill in the URL in its command.")
		}
		// By name, so that a snippet pasted earlier stays right.
		listen := fmt.Sprintf("127.0.0.1:%d", 17000+crc32.ChecksumIEEE([]byte(server.Name))%1000)
		words := []string{program, "tap", server.Name, target, "--listen", listen}
		if server.AllowCleartext {
			words = append(words, "--allow-cleartext")
		}
		commands, server.URL = append(commands, config.JoinWords(words)), "http://"+listen+address.EscapedPath()
		return server, nil
	})
	snippet.Notes = append(snippet.Notes, notes...)
	return snippet, commands, err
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
