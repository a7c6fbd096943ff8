package apps

import (
	"net/url"
	"slices"

	"patchbay/backend/wire"
)

const mostLacks = 5

// lack shows above the app something that it goes without. The log has those that find no room.
func (v *View) lack(reason string) {
	if len(v.state.Lacks) < mostLacks && !slices.Contains(v.state.Lacks, reason) {
		v.state.Lacks = append(slices.Clone(v.state.Lacks), reason)
		v.wake()
	}
}

// hostOf returns the host of a web address, or "". An app can forge a report, so only a host gets into our wording.
func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || !slices.Contains([]string{"http", "https", "ws", "wss"}, parsed.Scheme) || !source().MatchString(parsed.Host) {
		return ""
	}
	return wire.Clip(parsed.Host, 80)
}

func blockedAt(host string) string {
	return "The app was kept from " + host + ", which its resource does not declare for that use."
}

func (v *View) noteBlocked(address string) {
	if host := hostOf(address); host != "" {
		// A blocked script also fails to load, and the two reports come in either order.
		v.state.Lacks = slices.DeleteFunc(slices.Clone(v.state.Lacks), func(reason string) bool { return reason == unloadedFrom(host) })
		v.lack(blockedAt(host))
	}
}

func unloadedFrom(host string) string {
	return "The app could not load a file from " + host + ". It may need the internet."
}

func (v *View) noteUnloaded(address string) {
	if host := hostOf(address); host != "" && !slices.Contains(v.state.Lacks, blockedAt(host)) {
		v.lack(unloadedFrom(host))
	}
}
