package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"patchbay/backend/core"
	"patchbay/backend/events"
)

// app is the native window's life: showing it, feeding it events, closing it.
type app struct {
	core     *core.Core
	geometry geometry
	life     context.Context
	window   context.Context // Wails' handle on the window
	pump     sync.WaitGroup
	show     sync.Once
	closing  atomic.Pointer[time.Timer] // set while the page has been asked to save
	signals  chan os.Signal             // holds a request from the system to end
	close    func()
	items    menuItems
	greying  sync.Mutex // guards the items
}

type geometry struct {
	Width, Height int
	X, Y          int
	Placed        bool
	Maximised     bool
}

func newApp(c *core.Core) *app {
	life, end := context.WithCancel(context.Background())
	a := &app{core: c, life: life, signals: make(chan os.Signal, 1), geometry: geometry{Width: 1440, Height: 900}}
	if saved, err := c.Drafts.Geometry(); err == nil {
		_ = json.Unmarshal([]byte(saved), &a.geometry) // none saved leaves the default
	}
	a.close = sync.OnceFunc(func() {
		end()
		a.pump.Wait()
		if err := c.Close(); err != nil {
			fmt.Fprintln(os.Stderr, "patchbay-desktop:", err)
		}
	})
	return a
}

func (a *app) startup(window context.Context) {
	a.window = window
	signal.Notify(a.signals, os.Interrupt, syscall.SIGTERM)
	a.pump.Go(func() {
		a.core.Follow(a.life, func(batch events.Batch) { runtime.EventsEmit(window, "changes", batch) })
	})
	a.pump.Go(a.reviveHungPages)
}

// reviveHungPages outlives an MCP App that loops for ever or crashes the page,
// with which it shares a process in WebKit.
func (a *app) reviveHungPages() {
	const silence = 6 * time.Second
	for wait := time.Second; ; {
		select {
		case <-a.life.Done():
			return
		case <-time.After(wait):
		}
		if wait = time.Second; a.core.Apps.Unattended(silence) {
			revivePage(a.window)
			wait = 5 * silence // the new page closes the apps, however slow it is to load
		}
	}
}

// loaded shows the window even if the page never says that it is ready.
func (a *app) loaded() { time.AfterFunc(time.Second, a.Show) }

// savingLimit is how long a page that has hung can keep the window open.
const savingLimit = 2 * time.Second

// beforeClose first has the page save its last edits, after which the page
// quits again. It cannot wait here: on Windows this is the page's own thread.
func (a *app) beforeClose(window context.Context) (prevent bool) {
	if a.closing.Load() == nil && !underTest() {
		a.closing.Store(time.AfterFunc(savingLimit, func() { runtime.Quit(window) }))
		runtime.EventsEmit(window, "closing")
		return true
	}
	if a.geometry.Maximised = runtime.WindowIsMaximised(window); !a.geometry.Maximised {
		a.geometry.Width, a.geometry.Height = runtime.WindowGetSize(window)
		a.geometry.X, a.geometry.Y = runtime.WindowGetPosition(window)
		a.geometry.Placed = true
	}
	if saved, err := json.Marshal(a.geometry); err == nil {
		_ = a.core.Drafts.SaveGeometry(string(saved)) // no reason to keep the window open
	}
	return false
}

// StayOpen calls off the closing that the page has been told of, unless a signal asked for it.
func (a *app) StayOpen() {
	if len(a.signals) > 0 {
		return
	}
	if limit := a.closing.Swap(nil); limit != nil {
		limit.Stop()
	}
}

// Show puts the window where it last was.
func (a *app) Show() {
	a.show.Do(func() {
		if a.geometry.Placed && a.geometry.X >= 0 && a.geometry.Y >= 0 {
			runtime.WindowSetPosition(a.window, a.geometry.X, a.geometry.Y)
		}
		if a.geometry.Maximised {
			runtime.WindowMaximise(a.window)
		}
		runtime.WindowShow(a.window)
	})
}

// CopyText puts text on the clipboard.
func (a *app) CopyText(text string) error { return runtime.ClipboardSetText(a.window, text) }

// AskWhereToSave opens the system's save dialog.
func (a *app) AskWhereToSave(name string) (string, error) {
	return runtime.SaveFileDialog(a.window, runtime.SaveDialogOptions{DefaultFilename: name})
}

// showFailure tells someone who has no terminal why the window cannot open.
func showFailure(cause error) error {
	return wails.Run(&options.App{
		Title: "Patchbay", StartHidden: true, AssetServer: &assetserver.Options{Assets: assets},
		OnDomReady: func(window context.Context) {
			_, _ = runtime.MessageDialog(window, runtime.MessageDialogOptions{
				Type: runtime.ErrorDialog, Title: "Patchbay cannot start", Message: "Patchbay cannot start, because " + cause.Error(),
			})
			runtime.Quit(window)
		},
	})
}
