//go:build ignore

// An empty Wails window with Patchbay's size and graphics settings: the benchmark's floor for launch and memory.
package main

import (
	"context"
	"log"
	"testing/fstest"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/runtime"
)

func main() {
	page := fstest.MapFS{"index.html": {Data: []byte("<!doctype html><html><head></head><body><p>Empty</p></body></html>")}}
	err := wails.Run(&options.App{
		Title: "Empty", Width: 1440, Height: 900, StartHidden: true,
		AssetServer: &assetserver.Options{Assets: page},
		OnDomReady:  func(window context.Context) { runtime.WindowShow(window) },
		Linux:       &linux.Options{WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
	})
	if err != nil {
		log.Fatal(err)
	}
}
