// Package core opens Patchbay's parts, wires them together and closes them. The window and the command line are two faces on it.
package core

import (
	"cmp"
	"context"
	"runtime"
	"sync"

	"patchbay/backend/apphost"
	"patchbay/backend/config"
	"patchbay/backend/converse"
	"patchbay/backend/datafolder"
	"patchbay/backend/describe"
	"patchbay/backend/drafts"
	"patchbay/backend/events"
	"patchbay/backend/flowedit"
	"patchbay/backend/flowfile"
	"patchbay/backend/flowrun"
	"patchbay/backend/fuzzrun"
	"patchbay/backend/generate"
	"patchbay/backend/history"
	"patchbay/backend/icons"
	"patchbay/backend/inspect"
	"patchbay/backend/loadtest"
	"patchbay/backend/marks"
	"patchbay/backend/models"
	"patchbay/backend/platform"
	"patchbay/backend/playground"
	"patchbay/backend/pool"
	"patchbay/backend/rerun"
	"patchbay/backend/roster"
	"patchbay/backend/scaffold"
	"patchbay/backend/servers"
	"patchbay/backend/tap"
	"patchbay/backend/taprecord"
	"patchbay/backend/testrun"
	"patchbay/backend/vault"
	"patchbay/backend/viewer"
	"patchbay/backend/workspace"
)

// Options says how a face uses the core. The zero value suits a script.
type Options struct {
	Home     string // the data folder; empty for the usual one
	PrintKey string // the file of the fingerprints' key; empty for the usual one
	Reserve  datafolder.Reserve
	// Passphrase is asked when there is no keyring and no PATCHBAY_PASSPHRASE.
	Passphrase func(isNew bool) (string, error)
	Pool       pool.Options
	Watch      rerun.Options
	// AsksUnscripted passes a question that a flow has no answer for on to the user.
	AsksUnscripted bool
	// NeedsOwnProject refuses a project's flow while that project is not in use.
	NeedsOwnProject bool
}

// ForWindow returns the options of the window, which stays open, has a person
// at it, and was not started from a shell.
func ForWindow() Options {
	return Options{
		Reserve:         datafolder.FreeReserveIfFull, // or it could not start, and offer to prune
		Pool:            pool.Options{NeedsApproval: true, ListsAll: true, HoldsResults: true, UsesLoginPath: true, MostStarting: runtime.NumCPU()},
		Watch:           rerun.Options{WatchesOnConnect: true, HasNoWorkingFolder: true},
		AsksUnscripted:  true,
		NeedsOwnProject: true,
	}
}

// Core is the parts of one process, wired together.
type Core struct {
	Servers *servers.Directory
	Pool    *pool.Pool
	Vault   *vault.Vault

	Roster    *roster.Roster
	History   *history.History
	Marks     *marks.Marker
	Drafts    *drafts.Drafts
	Inspect   *inspect.Inspector
	Icons     *icons.Library
	Generate  *generate.Generator
	Describe  *describe.Describer
	Viewer    *viewer.Viewer
	Load      *loadtest.Tester
	Fuzz      *fuzzrun.Fuzzer
	FuzzRuns  *fuzzrun.Background
	Apps      *apphost.Host
	FlowFiles *flowfile.Library
	FlowEdits *flowedit.Desk
	Drafter   *flowedit.Drafter
	Flows     *flowrun.Runner
	FlowRuns  *flowrun.Background
	Watch     *rerun.Watch
	Workspace *workspace.Workspace
	Scaffold  *scaffold.Scaffolder
	Tests     *testrun.Tester
	TestRuns  *testrun.Background
	Models    *models.Book
	Converse  *converse.Engine
	Chats     *playground.Playground

	data *datafolder.Folder
}

// Open opens the data folder. It starts no server.
func Open(options Options) (*Core, error) {
	home, err := options.home()
	if err != nil {
		return nil, err
	}
	data, err := datafolder.Open(home, cmp.Or(options.PrintKey, platform.PrintKeyFile()), options.Reserve, options.Passphrase)
	if err != nil {
		return nil, err
	}
	directory := servers.NewDirectory(data)
	data.Journal.BeforeMasking = directory.CatchUp
	taprecord.MarkGaps(data)

	p := pool.New(options.Pool, data, directory)
	c := &Core{Servers: directory, Pool: p, Vault: data.Vault, data: data}
	c.Roster = roster.New(data, directory, p, p.SignIns)
	c.History = history.New(data, directory, p)
	c.Drafts = drafts.New(data, p)
	c.Marks = marks.New(data, directory, p, c.Drafts)
	c.Inspect = inspect.New(data, directory, p)
	c.Icons = icons.New(directory, p)
	c.Generate = generate.New(data, p)
	c.Describe = describe.New(directory, p)
	c.Viewer = viewer.New(data, directory, p, viewer.Elsewhere{Question: p.Questions.Get, Types: c.Generate.ForServer})
	c.Load = loadtest.New(data, p, options.Pool.OnFrame)
	c.Apps = apphost.New(data, directory, p)
	c.Models = models.New(data, directory)
	c.Converse = converse.New(directory, p)
	c.Chats = playground.New(data, directory, c.Models, c.Converse, options.Pool.NoHistory)
	c.FlowFiles = flowfile.New(data, directory)
	c.FlowFiles.NeedsOwnProject = options.NeedsOwnProject
	c.Flows = flowrun.New(directory, p, c.FlowFiles, c.Models, c.Converse)
	c.Flows.AsksUnscripted, c.Flows.NeedsApproval = options.AsksUnscripted, options.Pool.NeedsApproval
	c.Watch = rerun.New(options.Watch, data, directory, p)
	c.FlowRuns = flowrun.NewBackground(c.Flows, c.Watch, data.Events)
	c.FlowEdits = flowedit.New(data, directory, p, c.FlowFiles, c.FlowRuns)
	c.Drafter = flowedit.NewDrafter(c.FlowEdits, c.Models, c.Converse)
	c.Fuzz = fuzzrun.New(data, directory, p, c.Flows)
	c.FuzzRuns = fuzzrun.NewBackground(c.Fuzz, c.Watch)
	c.Workspace = workspace.New(data, directory, p, c.FlowFiles)
	c.Tests = testrun.New(p, c.FlowFiles, c.Inspect, c.Flows, c.Fuzz)
	c.TestRuns = testrun.NewBackground(c.Tests, c.FlowRuns, c.Watch, data.Events)
	c.Scaffold = scaffold.New(data, directory, p, c.Flows, c.Tests)
	p.Listener = c.Watch
	return c, nil
}

func (o Options) home() (string, error) {
	if o.Home != "" {
		return o.Home, nil
	}
	return platform.DataDir()
}

// Close cancels what is running, ends every server and writes what is left.
func (c *Core) Close() error {
	c.Workspace.Close()
	c.Chats.Close()
	c.TestRuns.Cancel()
	c.FuzzRuns.Cancel()
	c.FlowRuns.Cancel()
	c.FlowFiles.Close()
	c.Apps.Shut()
	c.Pool.Close()
	return c.data.Close()
}

// Follow passes changes to deliver until ctx ends, those of other processes
// too. There is one follower at most, and it keeps the search index up to date.
func (c *Core) Follow(ctx context.Context, deliver func(events.Batch)) {
	passOn := c.data.Events.Listen()
	// These may wait for the store, and events must not wait with them.
	var background sync.WaitGroup
	defer background.Wait()
	background.Go(func() { c.History.KeepIndexed(ctx) })
	background.Go(func() { c.data.FollowOthers(ctx, c.Pool.DropOutdated) })
	passOn(ctx, deliver)
}

// Tap is taprecord.Run on a core that it opens on the side.
func Tap(options Options, server config.Server, use func(*tap.Recorder)) error {
	home, _ := options.home() // Open reports it
	return taprecord.Run(home, func() (taprecord.Opened, error) {
		c, err := Open(options)
		if err != nil {
			return taprecord.Opened{}, err
		}
		return taprecord.Opened{Data: c.data, Servers: c.Servers, Masks: c.Pool.Masks, Close: c.Close}, nil
	}, server, use)
}
