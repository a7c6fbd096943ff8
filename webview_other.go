//go:build !linux || !(desktop || dev)

package main

import (
	"context"

	"github.com/wailsapp/wails/v2/pkg/runtime"
)

// prepareWebView has no handle on the other systems' web views.
func prepareWebView() (loaded func()) { return func() {} }

func revivePage(window context.Context) { runtime.WindowReloadApp(window) }
