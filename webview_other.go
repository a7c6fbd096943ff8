//go:build !linux || !(desktop || dev)

package main

import (
	"context"

	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/runtime"
)

// prepareWebView has no handle on the other systems' web views.
func prepareWebView() (loaded func()) { return func() {} }

// Zoom is left to the page.
func (a *app) Zoom(float64) bool { return false }

// addClipboardItems adds none: macOS has an Edit menu of its own, and WebView2 takes the keys.
func addClipboardItems(*menu.Menu) {}

func (a *app) redrawMenus() { runtime.MenuUpdateApplicationMenu(a.window) }

func revivePage(window context.Context) { runtime.WindowReloadApp(window) }
