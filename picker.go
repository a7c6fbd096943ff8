package main

import "github.com/wailsapp/wails/v2/pkg/runtime"

// AskForPath opens the system's picker. Keys often live in hidden folders.
func (a *app) AskForPath(title string, folder bool) (string, error) {
	ask := runtime.OpenFileDialog
	if folder {
		ask = runtime.OpenDirectoryDialog
	}
	return ask(a.window, runtime.OpenDialogOptions{Title: title, ShowHiddenFiles: true})
}
