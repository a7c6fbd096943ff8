package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	goruntime "runtime"
	"strings"

	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/menu/keys"
	"github.com/wailsapp/wails/v2/pkg/runtime"
)

// The page's own table, since Wails needs the menus before there is a page to ask.
//
//go:embed frontend/src/state/actions.json
var actionTable []byte

type action struct {
	id      string
	Title   string
	Menu    string
	Keys    string
	Divided bool // a line goes above it
}

// readActions keeps the table's order, which is the menus'.
func readActions(table []byte) (actions []action, err error) {
	decoder := json.NewDecoder(bytes.NewReader(table))
	if _, err := decoder.Token(); err != nil {
		return nil, err
	}
	for decoder.More() {
		id, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		next := action{id: fmt.Sprint(id)}
		if err := decoder.Decode(&next); err != nil {
			return nil, err
		}
		actions = append(actions, next)
	}
	return actions, nil
}

func (a *app) menus() (*menu.Menu, error) {
	return menuBar(goruntime.GOOS,
		func(id string) { runtime.EventsEmit(a.window, "menu", id) },
		func() { runtime.Quit(a.window) })
}

// menuBar lays the actions out as a system expects them.
func menuBar(system string, choose func(id string), quit func()) (*menu.Menu, error) {
	actions, err := readActions(actionTable)
	if err != nil {
		return nil, fmt.Errorf("the table of actions: %w", err)
	}
	bar, menus := menu.NewMenu(), map[string]*menu.Menu{}
	for _, one := range actions {
		if menus[one.Menu] == nil {
			menus[one.Menu] = bar.AddSubmenu(one.Menu)
		}
		if one.Divided {
			menus[one.Menu].AddSeparator()
		}
		label, shortcut, err := one.shownOn(system)
		if err != nil {
			return nil, fmt.Errorf("the keys of %s: %w", one.id, err)
		}
		menus[one.Menu].AddText(label, shortcut, func(*menu.CallbackData) { choose(one.id) })
	}
	if system == "darwin" {
		return withMacMenus(bar), nil
	}
	addClipboardItems(menus["Edit"])
	menus["File"].AddSeparator()
	menus["File"].AddText("Quit", nil, func(*menu.CallbackData) { quit() })
	return bar, nil
}

// shownOn shows an action's keys in a way that leaves them to the page, so that none fires twice.
// macOS asks the page first, and on Linux the menus are kept from the keyboard.
func (a action) shownOn(system string) (label string, shortcut *keys.Accelerator, err error) {
	switch {
	case a.Keys == "", system == "darwin" && !strings.Contains(a.Keys, "+"): // the page does not claim a bare key
		return a.Title, nil, nil
	case system == "windows": // which would give the key to both
		return a.Title + "\t" + strings.Replace(a.Keys, "Mod", "Ctrl", 1), nil, nil
	}
	shortcut, err = keys.Parse(strings.Replace(a.Keys, "Mod", "CmdOrCtrl", 1))
	return a.Title, shortcut, err
}

// withMacMenus puts in the system's own menus. Without its Edit menu, the clipboard's keys do nothing.
func withMacMenus(bar *menu.Menu) *menu.Menu {
	mac := menu.NewMenuFromItems(menu.AppMenu())
	for _, item := range bar.Items {
		switch item.Label {
		case "Edit":
			item = menu.EditMenu()
		case "Help":
			mac.Append(menu.WindowMenu())
		}
		mac.Append(item)
	}
	return mac
}
