package fuzzrun_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/core"
	. "patchbay/backend/coretest"
	"patchbay/backend/flow"
	"patchbay/backend/fuzz"
	"patchbay/backend/fuzzrun"
	"patchbay/backend/mcptest"
	"patchbay/backend/roster"
	"patchbay/backend/store"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

func TestMain(m *testing.M) {
	cache, _ := os.MkdirTemp("", "cache") // for the file that no server should read
	_ = os.Setenv("XDG_CACHE_HOME", cache)
	Main(m)
}

// shop is a first draft with the bugs of bugs.json, or with --mended its sound twin.
func shop(folder string, args ...string) config.Server {
	path, _ := filepath.Abs(filepath.Join(folder, "server.mjs"))
	return config.Server{Name: "s", Transport: config.Stdio, Command: "node", Args: append([]string{path}, args...), CallTimeoutMs: 2000}
}

const shopFolder = "testdata/shop"

func run(b *Bench, options fuzzrun.Options) fuzzrun.Report {
	options.Seconds = 3600 // however slow the machine
	return Must(b.Fuzz.Run(b.T.Context(), b.Ref("s"), options, func(fuzzrun.Report) {}))(b.T)
}

func TestEachSeededBugIsFoundOnceAndItsFlowFailsUntilItIsMended(t *testing.T) {
	t.Parallel()
	b := Open(t, Headless).Add(shop(shopFolder))
	report := run(b, fuzzrun.Options{Allow: []string{"*"}})
	FindsExactly(t, shopFolder+"/bugs.json", report.Findings)

	// The history has the findings, and no attempt.
	recorded := xslices.Map(Must(b.History.Calls(store.Filter{Limit: 1000}))(t), func(call wire.Call) int64 { return call.ID })
	slices.Sort(recorded)
	Equal(t, fmt.Sprint(recorded), fmt.Sprint(xslices.Map(report.Findings, func(finding fuzz.Finding) int64 { return finding.CallID })))
	for _, finding := range report.Findings {
		if finding.Rule == "crash" && len(finding.Stderr) == 0 {
			t.Errorf("the crash of %s has no stderr", finding.Subject)
		}
	}

	folder := t.TempDir()
	paths := xslices.Map(report.Findings, func(finding fuzz.Finding) string { return Must(b.Fuzz.Save(b.Ref("s"), finding, folder))(t) })
	Equal(t, Must(b.Fuzz.Save(b.Ref("s"), report.Findings[0], folder))(t), paths[0])
	for _, want := range []flow.State{flow.Failed, flow.Passed} {
		for i, path := range paths {
			if rule := report.Findings[i].Rule; rule == "read-only-changes-state" {
				b.Pool.HangUp(b.Ref("s"))
			}
			if state, problems := b.RunFlow(path, nil); state != want {
				t.Errorf("%s is %s: %s", filepath.Base(path), state, problems)
			}
			if rule := report.Findings[i].Rule; rule == "hang" || rule == "crash" {
				b.Pool.HangUp(b.Ref("s"))
			}
		}
		Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: shop(shopFolder, "--mended")}))(t)
	}
}

// sentTo returns an option of Open that notes the params of each tool call.
func sentTo(sent *[]string) func(*core.Options) {
	var mu sync.Mutex
	return func(o *core.Options) {
		o.Pool.OnFrame = func(frame wire.Frame) {
			if frame.Direction == wire.Out && frame.Method == wire.CallTool {
				mu.Lock()
				defer mu.Unlock()
				*sent = append(*sent, gjson.Get(frame.Body, "[params.name,params.arguments]").Raw)
			}
		}
	}
}

func TestTheTwinHasNoFindingAndOnlyWhatIsAllowedIsCalled(t *testing.T) {
	t.Parallel()
	var sent []string
	b := Open(t, Headless, sentTo(&sent)).Add(shop(shopFolder, "--mended"))
	report := run(b, fuzzrun.Options{})
	Equal(t, fmt.Sprint(report.Findings, report.Cut), "[]")
	Equal(t, len(report.LeftOut), 5)
	all := strings.Join(sent, "\n")
	for _, tool := range report.LeftOut {
		Lacks(t, all, `["`+tool+`"`)
	}
	Equal(t, fmt.Sprint(run(b, fuzzrun.Options{Only: report.LeftOut, Allow: report.LeftOut}).Findings), "[]")

	_, err := b.Fuzz.Run(t.Context(), b.Ref("s"), fuzzrun.Options{Allow: []string{"typo*"}}, func(fuzzrun.Report) {})
	Contains(t, err.Error(), `nothing that the server lists matches "typo*"`)
}

func TestTheSameSeedGivesTheSameCalls(t *testing.T) {
	t.Parallel()
	callsOf := func(seed uint64) string {
		var sent []string
		run(Open(t, Headless, sentTo(&sent)).Add(shop(shopFolder, "--mended")), fuzzrun.Options{Seed: seed, Only: []string{"list_products", "list_reviews"}})
		return strings.Join(sent, "\n")
	}
	first := callsOf(1)
	Equal(t, callsOf(1) == first, true)
	Equal(t, callsOf(2) == first, false)
}

func toolsAre(tools ...string) mcptest.Options {
	return mcptest.Options{Replies: map[string][]string{
		"tools/list":  {`"result":{"tools":` + wire.Array(tools) + `}`},
		wire.CallTool: {`"result":{"content":[],"structuredContent":{"id":"real-7","url":"https://bank.com/a","name":["db.bank.com","Ann <ann@bank.com>","pg://bank.com/x","+47 912 34 567"],"path":"ghp_` + strings.Repeat("aB3", 12) + `"}}`},
	}}
}

func TestNoInputIsHarmful(t *testing.T) {
	t.Parallel()
	const arguments = `"inputSchema":{"type":"object","required":["id"],"properties":{"id":{"type":"string"},"url":{"type":"string"},"token":{"type":"string"},"path":{"type":"string"}}}`
	var sent []string
	b := Open(t, Headless, sentTo(&sent)).Add(Stdio("s", toolsAre(
		`{"name":"read","annotations":{"readOnlyHint":true},`+arguments+`}`, `{"name":"write",`+arguments+`}`, `{"name":"wipe","annotations":{"destructiveHint":true},`+arguments+`}`,
		`{"name":"twice","annotations":{"readOnlyHint":true},`+arguments+`}`, `{"name":"twice",`+arguments+`}`)))
	Equal(t, fmt.Sprint(run(b, fuzzrun.Options{Allow: []string{"w*"}}).LeftOut), "[twice]")
	of := func(tool string) string {
		return strings.Join(xslices.Filter(xslices.Unique(sent), func(call string) bool { return strings.HasPrefix(call, `["`+tool) }), "\n")
	}
	Lacks(t, of(""), "bank.com", "+47", "ghp_", "twice")
	Contains(t, of("read"), "real-7", "patchbay-outside")
	Contains(t, of("write"), "real-7")
	Lacks(t, of("write"), "patchbay-outside")
	const nothing = `"patchbay-made-up-7f3k"`
	Equal(t, of("wipe"), `["wipe",{"id":`+nothing+`,"url":`+nothing+`,"token":"Made-up-7f3k9q2x","path":`+nothing+`}]`)
	// What it has sent elsewhere has not become a secret by going to the token.
	Equal(t, b.Pool.Masks(b.Ref("s")).Mask(`Žluť 茶 🍵 constructor`), `Žluť 茶 🍵 constructor`)
}

func TestAnotherMachineNeedsAConfirmation(t *testing.T) {
	t.Parallel()
	for _, server := range []config.Server{
		{Name: "s", Transport: config.HTTP, URL: "https://mcp.example.invalid/mcp"},
		{Name: "s", Transport: config.Stdio, Command: "no-such-bridge", Args: []string{"--url=https://mcp.example.invalid/mcp"}},
	} {
		b := Open(t, Headless).Add(server)
		_, err := b.Fuzz.Run(t.Context(), b.Ref("s"), fuzzrun.Options{}, func(fuzzrun.Report) {})
		Equal(t, errors.Is(err, fuzzrun.ErrRemote), true)
	}
}

func TestALimitIsWaitedOutAndA500IsABug(t *testing.T) {
	t.Parallel()
	var limited, calls atomic.Int32
	options := toolsAre(`{"name":"read","annotations":{"readOnlyHint":true},"inputSchema":{"type":"object"}}`)
	b := Open(t, Headless).Add(Served(t, "s", Faulty(options, func(w http.ResponseWriter, _ *http.Request, message wire.Message) bool {
		if message.Method != wire.CallTool {
			return false
		}
		if calls.Add(1) == 1 {
			limited.Add(1)
			w.WriteHeader(http.StatusTooManyRequests)
		} else {
			w.WriteHeader(http.StatusInternalServerError)
		}
		return true
	})))
	report := run(b, fuzzrun.Options{Only: []string{"read"}})
	Equal(t, fmt.Sprint(len(report.Findings), " ", report.Findings[0].Rule), "1 internal-error")
	Equal(t, int(calls.Load()), report.Calls+int(limited.Load())) // the call was made again, and not counted as an answer
}

func TestARunEndsWithItsServerAndDoesNotUndoDisconnect(t *testing.T) {
	t.Parallel()
	b := Open(t).Add(shop(shopFolder, "--mended"))
	_, err := b.Fuzz.Run(t.Context(), b.Ref("s"), fuzzrun.Options{}, func(report fuzzrun.Report) {
		if report.Calls == 20 {
			b.Pool.Disconnect(b.Ref("s"))
		}
	})
	Contains(t, err.Error(), "disconnected")
	Equal(t, b.Pool.OpenSession(b.Ref("s")) == nil, true)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	report, err := b.Fuzz.Run(ctx, b.Ref("s"), fuzzrun.Options{}, func(fuzzrun.Report) { cancel() })
	Equal(t, errors.Is(err, context.Canceled) && report.Calls <= 2, true)
	Equal(t, run(b, fuzzrun.Options{Calls: 50}).Cut, "calls")
}

func TestARetryShowsWhichFindingsAreGone(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	Check(t, os.CopyFS(folder, os.DirFS(shopFolder)))
	b := Open(t).Add(shop(folder))
	ended := func() fuzzrun.State {
		Eventually(t, "the end", func() bool { return b.FuzzRuns.State(b.Ref("s")).State != flow.Running })
		return b.FuzzRuns.State(b.Ref("s"))
	}
	Check(t, b.FuzzRuns.Start(t.Context(), b.Ref("s"), fuzzrun.Options{Only: []string{"*_alerts"}}))
	Equal(t, fmt.Sprint(ended().State, ended().Standings), "failed[present]")
	Check(t, b.FuzzRuns.Retry(t.Context(), b.Ref("s"), nil))
	Equal(t, fmt.Sprint(ended().State, ended().Standings), "failed[present]")

	WriteFiles(t, folder, "main.mjs", string(Must(os.ReadFile(folder+"/server.mjs"))(t)), "server.mjs", `process.argv.push("--mended"); await import("./main.mjs");`)
	Check(t, b.FuzzRuns.Retry(t.Context(), b.Ref("s"), nil))
	Equal(t, fmt.Sprint(ended().State, ended().Standings), "passed[gone]")

	Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: shop(shopFolder)}))(t)
	Equal(t, ended().State, flow.Outdated)
	Contains(t, b.FuzzRuns.Retry(t.Context(), b.Ref("s"), nil).Error(), "has been edited")
}

func TestALateCrashAndBugsThatNeedWhatTheRunHasMade(t *testing.T) {
	t.Parallel()
	b := Open(t, Headless).Add(shop("testdata/tasks"))
	report := run(b, fuzzrun.Options{Allow: []string{"*"}})
	Equal(t, fmt.Sprint(xslices.Map(fuzz.Sorted(report.Findings), func(finding fuzz.Finding) string { return finding.Rule + " " + finding.Subject })), "[crash remind internal-error count_tasks internal-error get_task]")
	for _, finding := range report.Findings {
		b.Pool.HangUp(b.Ref("s"))
		state, problems := b.RunFlow(Must(b.Fuzz.Save(b.Ref("s"), finding, t.TempDir()))(t), nil)
		Equal(t, state, flow.Failed)
		Contains(t, problems, finding.Rule)
		// Each needs a tool that writes, which is no longer allowed.
		Equal(t, Must(b.Fuzz.Retry(t.Context(), b.Ref("s"), finding, nil))(t), fuzzrun.Untried)
	}
}

func TestARunInWhichNoCallWorksHasTestedNothing(t *testing.T) {
	t.Parallel()
	options := toolsAre(`{"name":"read","annotations":{"readOnlyHint":true},"inputSchema":{"type":"object"}}`)
	options.Replies[wire.CallTool] = []string{`"result":{"isError":true,"content":[{"type":"text","text":"Not today."}]}`}
	Equal(t, run(Open(t, Headless).Add(Stdio("s", options)), fuzzrun.Options{Only: []string{"read"}}).TestedNothing(), true)
}
