package mock

import (
	"maps"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/recording"
	"patchbay/backend/wire"
)

// listCalled makes a list hold each entry that has an answered call, as it was
// defined at its last one, since that is the definition which the answer fits.
func (a *about) listCalled(list, use string, calls []*recording.Call) {
	latest := a.latest(list)
	called := map[string]string{}
	for _, call := range calls {
		request := requestOf(call)
		if call.Method != use || request == nil || call.Reply == nil {
			continue
		}
		if entry := a.listedAt(list, request.At)[call.Name]; entry != "" {
			called[call.Name] = entry
		} else if call.Outcome == wire.OK && call.Name != "" && called[call.Name] == "" && latest.named[call.Name] == "" {
			// Only a success shows that the name is not a slip.
			called[call.Name] = undefined(use, call.Name)
		}
	}
	entries := slices.Clone(latest.entries)
	for i, entry := range entries {
		if name := gjson.Get(entry, "name").Str; called[name] != "" {
			entries[i] = called[name]
			delete(called, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(called)) {
		entries = append(entries, called[name])
	}
	a.lists[list] = []*listing{{entries: entries}}
}

// listedAt returns the entries of the last fetch of a list up to a moment, by name.
func (a *about) listedAt(list string, moment time.Time) map[string]string {
	last := &listing{}
	for _, one := range a.lists[list] {
		if !one.at.After(moment) && !one.at.Before(last.at) {
			last = one
		}
	}
	return last.named
}

func undefined(use, name string) string {
	schema := ""
	if use == wire.CallTool {
		schema = `{"type":"object"}`
	}
	return wire.Object("name", wire.Quote(name), "description", `"The recording has a call of this, but not its definition."`, "inputSchema", schema)
}
