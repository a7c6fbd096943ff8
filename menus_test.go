package main

import (
	"slices"
	"testing"

	"github.com/wailsapp/wails/v2/pkg/menu"
)

// chooseAll clicks every item, and returns the actions chosen and the items by label.
func chooseAll(t *testing.T, system string) (bar *menu.Menu, chosen []string, items map[string]*menu.MenuItem) {
	t.Helper()
	bar, _, err := menuBar(system, func(id string) { chosen = append(chosen, id) }, func() {})
	if err != nil {
		t.Fatal(err)
	}
	items = map[string]*menu.MenuItem{}
	for _, top := range bar.Items {
		if top.SubMenu == nil {
			continue
		}
		for _, item := range top.SubMenu.Items {
			if items[item.Label] = item; item.Click != nil {
				item.Click(nil)
			}
		}
	}
	return bar, chosen, items
}

func TestEveryActionIsInAMenuOnce(t *testing.T) {
	actions, err := readActions(actionTable)
	if err != nil {
		t.Fatal(err)
	}
	_, chosen, _ := chooseAll(t, "linux")
	if !slices.EqualFunc(actions, chosen, func(a action, id string) bool { return a.id == id }) {
		t.Errorf("the menus hold %v", chosen)
	}
}

// GTK's items are found by their labels.
func TestNoTwoItemsShareALabel(t *testing.T) {
	_, chosen, byLabel := chooseAll(t, "linux")
	chooseable := 0
	for label, item := range byLabel {
		if item.Click != nil && !slices.Contains([]string{"Quit", "Cut", "Copy", "Paste", "Select all"}, label) {
			chooseable++
		}
	}
	if chooseable != len(chosen) {
		t.Errorf("%d actions have %d labels", len(chosen), chooseable)
	}
}

func TestAnItemIsGreyOnlyWhileItIsNamed(t *testing.T) {
	_, items, err := menuBar("windows", func(string) {}, func() {})
	if err != nil {
		t.Fatal(err)
	}
	items.disableOnly([]string{"run", "cancel"})
	items.disableOnly([]string{"cancel", "unknown"})
	for id, item := range items {
		if item.Disabled != (id == "cancel") {
			t.Errorf("%s is disabled: %t", id, item.Disabled)
		}
	}
}

func TestWindowsShowsKeysWithoutBindingThem(t *testing.T) {
	_, _, items := chooseAll(t, "windows")
	if run := items["Run\tCtrl+Enter"]; run == nil || run.Accelerator != nil {
		t.Errorf("Run is %+v", run)
	}
}

func TestMacHasItsOwnEditMenuAndLeavesEscapeAlone(t *testing.T) {
	bar, _, items := chooseAll(t, "darwin")
	if bar.Items[0].Role != menu.AppMenuRole || bar.Items[2].Role != menu.EditMenuRole {
		t.Errorf("the menus begin with %+v, %+v and %+v", bar.Items[0], bar.Items[1], bar.Items[2])
	}
	if items["Cancel"].Accelerator != nil || items["Run"].Accelerator == nil {
		t.Error("only keys with a modifier belong to the menu")
	}
}
