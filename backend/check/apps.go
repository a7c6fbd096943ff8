package check

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

// AppReads is how reading the apps' resources went on one connection. An app's
// resource need not be listed, so only a read tells whether it is there. It is safe for concurrent use.
type AppReads struct {
	failures sync.Map // by URI; "" for one that was read
}

// Tried reports whether the URI has been read.
func (a *AppReads) Tried(uri string) bool {
	_, tried := a.failures.Load(uri)
	return tried
}

// Note takes why a URI gives no app, or "" if it gives one.
func (a *AppReads) Note(uri, failure string) { a.failures.Store(uri, failure) }

// Findings reports each tool whose app could not be read.
func (a *AppReads) Findings(tools *registry.List) (findings []Finding) {
	failures := map[string]string{}
	for uri, failure := range a.failures.Range {
		if failure != "" {
			failures[uri.(string)] = failure.(string)
		}
	}
	if len(failures) == 0 {
		return nil
	}
	for i, tool := range tools.Definitions {
		uri := tool.AppURI()
		if failure := failures[uri]; failure != "" {
			message := fmt.Sprintf("Reading %s gives no app: %s", wire.Clip(uri, longestPlace), wire.Clip(failure, 2*longestPlace))
			finding := Found(danglingApp, string(registry.Tool), tool.Name, message)
			finding.List, finding.Positions = registry.Tool, []int{i}
			findings = append(findings, finding)
		}
	}
	return findings
}

// checkAppAddress finds an address that no host will read.
func (v *verdict) checkAppAddress(d *registry.Definition) {
	if !strings.Contains(d.Raw, "resourceUri") || d.AppURI() != "" {
		return
	}
	meta := gjson.Get(d.Raw, "_meta")
	if address := cmp.Or(meta.Get("ui.resourceUri").Str, meta.Get("ui/resourceUri").Str); address != "" {
		v.add(danglingApp, "Its app is at %q, which does not start with ui://.", wire.Clip(address, longestPlace))
	}
}
