package core_test

import (
	"context"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"go.uber.org/goleak"

	"patchbay/backend/config"
	"patchbay/backend/core"
	"patchbay/backend/mcptest"
	"patchbay/backend/platform"
	"patchbay/backend/pool"
	"patchbay/backend/roster"
	"patchbay/backend/servers"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

func TestMain(m *testing.M) {
	mcptest.Main()
	for name, value := range map[string]string{"DBUS_SESSION_BUS_ADDRESS": "disabled:", "SHELL": "", "PATCHBAY_PASSPHRASE": ""} {
		_ = os.Setenv(name, value)
	}
	goleak.VerifyTestMain(m)
}

// bench is a core on a folder of its own, with helpers that fail the test.
type bench struct {
	*core.Core
	t    *testing.T
	home string
	used map[string]servers.Ref
}

func open(t *testing.T, options ...func(*core.Options)) *bench {
	t.Helper()
	settings := core.ForWindow()
	settings.Home = t.TempDir()
	settings.Passphrase = func(bool) (string, error) { return "correct horse", nil }
	for _, change := range options {
		change(&settings)
	}
	c := must(core.Open(settings))(t)
	t.Cleanup(func() { _ = c.Close() })
	return &bench{Core: c, t: t, home: settings.Home, used: map[string]servers.Ref{}}
}

func at(home string) func(*core.Options) { return func(o *core.Options) { o.Home = home } }

// headless has the policies of the command line in place of the window's.
func headless(o *core.Options) { *o = core.Options{Home: o.Home, Passphrase: o.Passphrase} }

func noPassphrase(o *core.Options) { o.Passphrase = nil }

func (b *bench) restart(options ...func(*core.Options)) *bench {
	b.t.Helper()
	check(b.t, b.Close())
	return open(b.t, append(options, at(b.home))...)
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never saw that %s", what)
		}
	}
}

func stdio(name string, options mcptest.Options) config.Server {
	command, args := mcptest.Command(options)
	return config.Server{Name: name, Transport: config.Stdio, Command: command, Args: args}
}

func served(t *testing.T, name string, handler http.Handler) config.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return config.Server{Name: name, Transport: config.HTTP, URL: server.URL + "/mcp"}
}

// everyWay runs a test against the server "s" on both transports and in both eras.
func everyWay(t *testing.T, options mcptest.Options, test func(t *testing.T, b *bench)) {
	for _, options.Revision = range []string{wire.Revision20251125, wire.Revision20260728} {
		options := options
		t.Run("stdio "+options.Revision, func(t *testing.T) { test(t, open(t).add(stdio("s", options))) })
		t.Run("http "+options.Revision, func(t *testing.T) {
			server := served(t, "s", mcptest.Handler(options))
			test(t, open(t).add(server))
		})
	}
}

func (b *bench) add(server config.Server) *bench {
	b.t.Helper()
	must(b.Roster.Save(b.t.Context(), roster.Edit{Server: server}))(b.t)
	return b
}

// use finds a server as a command does, and returns the label by which the helpers reach it from now on.
func (b *bench) use(operand string, overrides config.Server) string {
	b.t.Helper()
	ref := must(b.Servers.Find(operand, overrides))(b.t)
	b.used[ref.String()] = ref
	return ref.String()
}

func (b *bench) ref(label string) servers.Ref {
	if ref, used := b.used[label]; used {
		return ref
	}
	return b.Servers.Named(label)
}

func (b *bench) startCall(ctx context.Context, request pool.Request) (*pool.Running, error) {
	return b.Pool.Start(ctx, b.ref(request.Server), request, pool.CallOptions{Source: wire.FromWindow})
}

func (b *bench) start(server, tool, arguments string) *pool.Running {
	b.t.Helper()
	return must(b.startCall(context.Background(), pool.Request{Server: server, Method: wire.CallTool, Name: tool, Arguments: arguments}))(b.t)
}

// do makes any call to the server "s".
func (b *bench) do(method, name, arguments string) pool.Result {
	b.t.Helper()
	return b.request(pool.Request{Method: method, Name: name, Arguments: arguments})
}

func (b *bench) request(request pool.Request) pool.Result {
	b.t.Helper()
	request.Server = "s"
	return must(must(b.startCall(context.Background(), request))(b.t).Wait())(b.t)
}

func (b *bench) call(server, tool, arguments string) pool.Result {
	b.t.Helper()
	return must(b.start(server, tool, arguments).Wait())(b.t)
}

// text makes a call that must succeed and returns its first block.
func (b *bench) text(server, tool, arguments string) string {
	b.t.Helper()
	return textOf(b.t, b.call(server, tool, arguments))
}

func textOf(t *testing.T, result pool.Result) string {
	t.Helper()
	if result.Outcome != wire.OK {
		t.Fatalf("the call ended as %s: %+v %+v", result.Outcome, result.Failure, result.Reply)
	}
	return wire.Blocks(result.Reply.Value)[0].Payload.String()
}

func failureOf(t *testing.T, result pool.Result, stage wire.Stage) string {
	t.Helper()
	if result.Outcome != wire.Failed || result.Failure.Stage != stage {
		t.Fatalf("want a failure at %s, got %s: %+v", stage, result.Outcome, result.Failure)
	}
	return result.Failure.Message + "\n" + result.Failure.Evidence + "\n" + result.Failure.Hint
}

// hold starts a call that never ends, and returns once the server has it.
func (b *bench) hold(server string) *pool.Running {
	b.t.Helper()
	held := b.start(server, "hold", "")
	eventually(b.t, "the server has the call", func() bool { return must(b.Pool.Call(held.ID))(b.t).Progress != nil })
	return held
}

func (b *bench) pid(server, tool string) int {
	b.t.Helper()
	return must(strconv.Atoi(b.text(server, tool, "")))(b.t)
}

// seen returns the messages with a method that the server has received.
func (b *bench) seen(server, method string) []gjson.Result {
	b.t.Helper()
	return slices.DeleteFunc(gjson.Parse(b.text(server, "seen", "")).Array(), func(m gjson.Result) bool { return m.Get("method").Str != method })
}

func (b *bench) server(name string) roster.Server {
	b.t.Helper()
	saved := must(b.Roster.List())(b.t)
	return saved[slices.IndexFunc(saved, func(s roster.Server) bool { return s.Definition.Name == name })]
}

// log returns a server's frames, a line each.
func (b *bench) log(server string) string {
	b.t.Helper()
	rows, _, err := b.History.FrameRows(store.FrameFilter{Server: server, Count: 100_000})
	check(b.t, err)
	var lines strings.Builder
	for _, row := range rows {
		lines.WriteString(string(row.Direction) + " " + string(row.Kind) + " " + row.Method + " " + row.Summary + "\n")
	}
	return lines.String()
}

func (b *bench) logs(server string, parts ...string) {
	b.t.Helper()
	for _, part := range parts {
		eventually(b.t, "the log has "+part, func() bool { return strings.Contains(b.log(server), part) })
	}
}

func (b *bench) question() pool.Question {
	b.t.Helper()
	eventually(b.t, "a question is open", func() bool { return len(b.Pool.Questions.Open()) > 0 })
	return b.Pool.Questions.Open()[0]
}

// nowhereStored fails if any file of the data folder holds one of the texts.
func (b *bench) nowhereStored(texts ...string) {
	b.t.Helper()
	check(b.t, filepath.WalkDir(b.home, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		for _, text := range texts {
			if strings.Contains(string(content), text) {
				b.t.Errorf("%s holds %q", entry.Name(), text)
			}
		}
		return err
	}))
}

// gone counts a zombie as gone: where init does not reap, an orphan stays one.
func gone(pid int) bool {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	return !platform.Alive(pid) || strings.Contains(string(stat), ") Z ")
}

// lines is the argument of the write tool.
func lines(texts ...string) string {
	for i, text := range texts {
		texts[i] = wire.Quote(text)
	}
	return `{"lines":` + wire.Array(texts) + `}`
}

const okReply = `{"jsonrpc":"2.0","id":$ID,"result":{"content":[{"type":"text","text":"ok"}]}}`

// unlocked gives the passphrase as the environment does, so that the key is at hand without asking.
func unlocked(t *testing.T) func(*core.Options) {
	t.Setenv("PATCHBAY_PASSPHRASE", "correct horse")
	return noPassphrase
}
