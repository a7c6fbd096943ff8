package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	goruntime "runtime"
	"slices"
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

// menuItems are the actions' items, by the action's id.
type menuItems map[string]*menu.MenuItem

func (a *app) menus() (bar *menu.Menu, err error) {
	bar, a.items, err = menuBar(goruntime.GOOS,
		func(id string) { runtime.EventsEmit(a.window, "menu", id) },
		func() { runtime.Quit(a.window) })
	return bar, err
}

// GreyOutMenuItems disables the items of these actions, and enables the rest.
func (a *app) GreyOutMenuItems(actionIDs []string) {
	a.greying.Lock()
	defer a.greying.Unlock()
	a.items.disableOnly(actionIDs)
	a.redrawMenus()
}

func (items menuItems) disableOnly(actionIDs []string) {
	for id, item := range items {
		item.Disabled = slices.Contains(actionIDs, id)
	}
}

// menuBar lays the actions out as a system expects them.
func menuBar(system string, choose func(id string), quit func()) (*menu.Menu, menuItems, error) {
	actions, err := readActions(actionTable)
	if err != nil {
		return nil, nil, fmt.Errorf("the table of actions: %w", err)
	}
	bar, menus, items := menu.NewMenu(), map[string]*menu.Menu{}, menuItems{}
	for _, one := range actions {
		if menus[one.Menu] == nil {
			menus[one.Menu] = bar.AddSubmenu(one.Menu)
		}
		if one.Divided {
			menus[one.Menu].AddSeparator()
		}
		label, shortcut, err := one.shownOn(system)
		if err != nil {
			return nil, nil, fmt.Errorf("the keys of %s: %w", one.id, err)
		}
		items[one.id] = menus[one.Menu].AddText(label, shortcut, func(*menu.CallbackData) { choose(one.id) })
	}
	if system == "darwin" {
		return withMacMenus(bar), items, nil
	}
	addClipboardItems(menus["Edit"])
	menus["File"].AddSeparator()
	menus["File"].AddText("Quit", nil, func(*menu.CallbackData) { quit() })
	return bar, items, nil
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
