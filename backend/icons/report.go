package icons

import (
	"errors"
	"slices"

	"patchbay/backend/registry"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

// Report says which of a server's icons are not shown.
type Report struct {
	Origin   string    `json:"origin"`
	Loadable int       `json:"loadable"` // the addresses there that Load would fetch
	Refusals []Refusal `json:"refusals"`

	wanted []string
}

// Refusal is one reason why entries have no icon.
type Refusal struct {
	Reason  string `json:"reason"`
	Count   int    `json:"count"`
	Example string `json:"example"` // the label of the first such entry
}

// Report looks at every icon of a server.
func (l *Library) Report(ref servers.Ref) (Report, error) {
	report := Report{Origin: l.origin(ref), Refusals: []Refusal{}}
	own, _ := l.declared(ref, "", "") // only a list can fail
	entries := []*registry.Definition{{Label: ref.String(), Raw: wire.Object("icons", own)}}
	for _, kind := range registry.Kinds {
		list, err := l.pool.Catalog(ref, kind)
		if err != nil {
			return report, err
		}
		entries = append(entries, list.Definitions...)
	}
	judged, isWanted := map[string]error{}, map[string]bool{} // entries often share their icons
	for _, entry := range entries {
		declared := entry.Icons()
		why, known := judged[declared]
		if !known {
			var addresses []string
			addresses, why = l.judge(declared, report.Origin)
			judged[declared] = why
			for _, address := range addresses {
				if !isWanted[address] {
					isWanted[address], report.wanted = true, append(report.wanted, address)
				}
			}
		}
		if why != nil && !errors.Is(why, errWaiting) {
			report.refuse(entry.Label, why)
		}
	}
	report.Loadable = len(report.wanted)
	return report, nil
}

// judge returns the addresses to fetch for an entry that has nothing to show, and why it has not.
func (l *Library) judge(declared, origin string) (wanted []string, why error) {
	for _, icon := range ranked(declared, "light") {
		found := l.read(icon, origin)
		if found.err == nil {
			return nil, nil
		}
		if found.again {
			wanted = append(wanted, icon.Get("src").Str)
		}
		if why == nil || found.again {
			why = found.err
		}
	}
	return wanted, why
}

func (r *Report) refuse(label string, why error) {
	at := slices.IndexFunc(r.Refusals, func(refusal Refusal) bool { return refusal.Reason == why.Error() })
	if at < 0 {
		const longestLabel = 100
		at, r.Refusals = len(r.Refusals), append(r.Refusals, Refusal{Reason: why.Error(), Example: wire.Clip(label, longestLabel)})
	}
	r.Refusals[at].Count++
}
