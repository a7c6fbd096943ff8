//go:build !linux || !(desktop || dev)

package main

import (
	"context"

	"github.com/wailsapp/wails/v2/pkg/runtime"
)

// confineWebView has no handle on the other systems' web views.
func confineWebView() {}

func revivePage(window context.Context) { runtime.WindowReloadApp(window) }
