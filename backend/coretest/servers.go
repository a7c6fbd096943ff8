package coretest

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"patchbay/backend/config"
	"patchbay/backend/mcptest"
	"patchbay/backend/roster"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

// Stdio defines a server that the test binary serves as a child process.
func Stdio(name string, options mcptest.Options) config.Server {
	command, args := mcptest.Command(options)
	return config.Server{Name: name, Transport: config.Stdio, Command: command, Args: args}
}

// WithEnv defines the stdio server "s" with an environment, given as names and values in turn.
func WithEnv(pairs ...string) config.Server {
	server := Stdio("s", mcptest.Options{})
	for i := 0; i < len(pairs); i += 2 {
		server.Env = append(server.Env, config.Pair{Name: pairs[i], Value: pairs[i+1]})
	}
	return server
}

// Served defines a server that the handler serves on loopback until the test ends.
func Served(t *testing.T, name string, handler http.Handler) config.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return config.Server{Name: name, Transport: config.HTTP, URL: server.URL + "/mcp"}
}

// Faulty is a sound server but for the requests that fault says it has handled.
func Faulty(options mcptest.Options, fault func(w http.ResponseWriter, r *http.Request, message wire.Message) bool) http.Handler {
	sound := mcptest.Handler(options)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		if !fault(w, r, wire.Peek(string(body))) {
			sound.ServeHTTP(w, r)
		}
	})
}

// EveryWay runs a test against the server "s" on both transports and in both eras.
func EveryWay(t *testing.T, options mcptest.Options, test func(t *testing.T, b *Bench)) {
	for _, options.Revision = range []string{wire.Revision20251125, wire.Revision20260728} {
		options := options
		t.Run("stdio "+options.Revision, func(t *testing.T) { test(t, Open(t).Add(Stdio("s", options))) })
		t.Run("http "+options.Revision, func(t *testing.T) {
			server := Served(t, "s", mcptest.Handler(options))
			test(t, Open(t).Add(server))
		})
	}
}

// Add saves a server, and returns the bench.
func (b *Bench) Add(server config.Server) *Bench {
	b.T.Helper()
	Must(b.Roster.Save(b.T.Context(), roster.Edit{Server: server}))(b.T)
	return b
}

// Use finds a server as a command does, and returns the label by which the helpers reach it from now on.
func (b *Bench) Use(operand string, overrides config.Server) string {
	b.T.Helper()
	ref := Must(b.Servers.Find(operand, overrides))(b.T)
	b.used[ref.String()] = ref
	return ref.String()
}

// Ref returns the server behind a label from Use, or behind a name.
func (b *Bench) Ref(label string) servers.Ref {
	if ref, used := b.used[label]; used {
		return ref
	}
	return b.Servers.Named(label)
}

// Server returns the roster's entry for a saved server.
func (b *Bench) Server(name string) roster.Server {
	b.T.Helper()
	saved := Must(b.Roster.List())(b.T)
	return saved[slices.IndexFunc(saved, func(s roster.Server) bool { return s.Definition.Name == name })]
}

// Preview returns what an import would offer, and each candidate as "standing:name".
func (b *Bench) Preview(source servers.ImportSource) (candidates []servers.Candidate, standings string) {
	candidates = Must(b.Servers.PreviewImport(b.T.Context(), source))(b.T)
	for _, candidate := range candidates {
		standings += string(candidate.Standing) + ":" + candidate.SaveAs + " "
	}
	return candidates, strings.TrimSpace(standings)
}

// Import imports the chosen candidates, and returns their saved names with spaces between.
func (b *Bench) Import(candidates []servers.Candidate, choices ...roster.Choice) string {
	saved, _, err := b.Roster.Import(b.T.Context(), candidates, choices, false)
	Check(b.T, err)
	return strings.Join(saved, " ")
}

// UndoRemove restores the server that was last removed under a name.
func (b *Bench) UndoRemove(name string) (roster.Restored, error) {
	return b.Roster.Restore(name, Must(b.Servers.LastRemoval(name))(b.T))
}
