// Patchbay is a workbench for MCP servers. This is its window; the command
// line is backend/cmd/patchbay.
package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"net/http"
	"os"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/logger"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"

	"patchbay/backend/bridge"
	"patchbay/backend/core"
	"patchbay/backend/demo"
	"patchbay/backend/platform"
)

//go:embed all:frontend/dist
var assets embed.FS

//go:embed build/appicon.png
var icon []byte

// writeBindings is set in the build that Wails runs only to write the
// TypeScript bindings, which needs no display and no data folder.
var writeBindings func() error

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "patchbay-desktop:", err)
		os.Exit(1)
	}
}

func run() error {
	if len(os.Args) > 1 && os.Args[1] == "--version" {
		_, err := fmt.Println("patchbay-desktop", platform.Version())
		return err
	}
	if len(os.Args) > 1 && os.Args[1] == "demo" {
		return demo.ServeStdio(context.Background())
	}
	if writeBindings != nil {
		return writeBindings()
	}
	if !platform.HasDisplay() {
		return errors.New("there is no display to open a window on; the command line is `patchbay`")
	}
	c, err := core.Open(core.ForWindow())
	if err != nil {
		return errors.Join(err, showFailure(err))
	}
	if err := c.Workspace.Resume(".", os.Getenv(platform.EnvironmentVariable)); err != nil {
		fmt.Fprintln(os.Stderr, "patchbay-desktop:", err) // the project is open all the same, and only not remembered
	}
	app := newApp(c)
	menus, err := app.menus()
	if err != nil {
		app.close()
		return err
	}
	webViewLoaded := prepareWebView()
	gate := bridge.NewGate(bridge.New(app.life, c, app))
	middleware := func(next http.Handler) http.Handler { return blankUnderTest(bridge.ServeToken(gate, next)) }
	err = wails.Run(&options.App{
		Title: "Patchbay", Width: app.geometry.Width, Height: app.geometry.Height, MinWidth: 720, MinHeight: 480,
		StartHidden:              true,
		Menu:                     menus,
		EnableDefaultContextMenu: true, // in text alone, for cut, copy and paste
		AssetServer:              &assetserver.Options{Assets: assets, Handler: bridge.Media(c), Middleware: middleware},
		Bind:                     []any{gate},
		DragAndDrop:              &options.DragAndDrop{EnableFileDrop: true},
		ErrorFormatter:           bridge.FormatError,
		LogLevel:                 logger.ERROR,
		OnStartup:                app.startup,
		OnDomReady:               func(context.Context) { webViewLoaded(); app.loaded() },
		OnBeforeClose:            app.beforeClose,
		OnShutdown:               func(context.Context) { app.close() },
		// Without a GPU the web view holds a third less memory.
		Linux: &linux.Options{Icon: icon, ProgramName: "patchbay", WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		Mac:   &mac.Options{About: &mac.AboutInfo{Title: "Patchbay", Message: platform.Version(), Icon: icon}},
	})
	app.close()
	return err
}

// underTest reports whether a test drives the page through the development server.
func underTest() bool {
	return os.Getenv("devserver") != "" && os.Getenv("frontenddevserverurl") == "" // the latter is `wails dev`
}

// blankUnderTest keeps the native window from running a second copy of the
// page while a test drives the first through the development server.
func blankUnderTest(next http.Handler) http.Handler {
	if !underTest() {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Host != "wails" {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = w.Write([]byte("<!doctype html><html><head></head><body></body></html>"))
	})
}
