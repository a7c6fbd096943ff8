package apps

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// source is one origin or path. It leaves no room for a keyword, a bare scheme,
// a lone wildcard, or the separator of another directive.
var source = wire.Pattern(`^(?:(https?|wss?)://)?((?:\*\.[a-z0-9-]+\.)?[a-z0-9-]+(?:\.[a-z0-9-]+)*)(?::(?:\d{1,5}|\*))?(?:/[\w./~%@+-]*)?$`)

// policy is what an app may reach: what its resource declares, and nothing else.
type policy struct {
	connect, resources, bases []string
	refused                   []string // each with its reason
}

func newPolicy(settings gjson.Result) (p policy) {
	declared := settings.Get("csp")
	p.connect = p.accept(declared.Get("connectDomains"))
	p.resources = p.accept(declared.Get("resourceDomains"))
	p.bases = p.accept(declared.Get("baseUriDomains"))
	if len(declared.Get("frameDomains").Array()) > 0 {
		p.refused = append(p.refused, "frameDomains is not granted: a page in a nested frame would be under no policy of ours")
	}
	for permission := range settings.Get("permissions").ForEach {
		p.refused = append(p.refused, "The permission "+wire.Clip(permission.Str, 80)+" is not granted")
	}
	return p
}

func (p *policy) accept(domains gjson.Result) (accepted []string) {
	for _, domain := range domains.Array() {
		switch parts := source().FindStringSubmatch(strings.ToLower(domain.Str)); {
		case parts == nil:
			p.refused = append(p.refused, wire.Clip(domain.Raw, 200)+" is not granted: it is not an http, https, ws or wss origin")
		case slices.Contains(strings.Split(parts[2], "."), "wails"): // the window's own page is there
			p.refused = append(p.refused, domain.Raw+" is not granted: it is the window's own address")
		case parts[1] == "":
			accepted = append(accepted, "https://"+domain.Str)
		default:
			accepted = append(accepted, domain.Str)
		}
	}
	return accepted
}

// header also sandboxes the page, in case its address is opened elsewhere.
func (p policy) header() string {
	only := func(own string, declared []string) string {
		return cmp.Or(strings.TrimSpace(own+" "+strings.Join(declared, " ")), "'none'")
	}
	return strings.Join([]string{
		"sandbox allow-scripts allow-forms", "default-src 'none'", "form-action 'none'",
		// Code that an app makes itself can do no more than its inline scripts. A worker from a blob inherits this policy.
		"script-src " + only("'unsafe-inline' 'unsafe-eval' data: blob:", p.resources), "worker-src blob:",
		"style-src " + only("'unsafe-inline' data: blob:", p.resources),
		"img-src " + only("data: blob:", p.resources), "media-src " + only("data: blob:", p.resources), "font-src " + only("data: blob:", p.resources),
		"connect-src " + only("", p.connect), "base-uri " + only("", p.bases),
	}, "; ")
}

func (p policy) granted() string {
	list := func(sources []string) string { return wire.Array(xslices.Map(sources, wire.Quote)) }
	return wire.Object("connectDomains", list(p.connect), "resourceDomains", list(p.resources), "baseUriDomains", list(p.bases))
}
