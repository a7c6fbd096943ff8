package coretest

import (
	"os"
	"path/filepath"
	"testing"

	"patchbay/backend/config"
	"patchbay/backend/flow"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// WriteFiles writes paths and texts in turn, in a folder or for "" a new one, and returns the folder.
func WriteFiles(t *testing.T, folder string, files ...string) string {
	if folder == "" {
		folder = filepath.Join(flow.RealPath(t.TempDir()), "shop")
	}
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(folder, files[i])
		Check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		Check(t, os.WriteFile(path, []byte(files[i+1]), 0o600))
	}
	return folder
}

// Entry returns a stdio server as a file has it.
func Entry(server config.Server) string {
	var env []string
	for _, pair := range server.Env {
		env = append(env, pair.Name, wire.Quote(pair.Value))
	}
	return wire.Object("command", wire.Quote(server.Command), "args", wire.Array(xslices.Map(server.Args, wire.Quote)), "env", wire.Object(env...))
}
