package apps

import (
	"strings"
	"testing"

	"patchbay/backend/wire"
)

func TestThePaneSaysWhatAnAppGoesWithout(t *testing.T) {
	p := openPage(t, silentServer{}, `{"permissions":{"microphone":{}}}`)
	for _, report := range [][2]string{
		{"unloaded", "https://a.example/a.js"}, {"csp", "https://a.example/a.js"}, {"unloaded", "https://a.example/b.js"},
		{"unloaded", "https://b.example/a.js"}, {"unloaded", "https://b.example/b.js"}, {"csp", "Enter your password"}, {"webgl", ""},
	} {
		p.Receive(wire.Object("patchbayLog", wire.Quote(report[0]), "text", `"forged"`, "address", wire.Quote(report[1])))
	}
	equal(t, strings.Join(p.now().Lacks, "\n"), `The permission microphone is not granted.
The app was kept from a.example, which its resource does not declare for that use.
The app could not load a file from b.example. It may need the internet.
The app asked for WebGL, which this window does not have.`)
}

func TestEscapeInAnAppLeavesTheFullScreenForGood(t *testing.T) {
	p := openPage(t, silentServer{}, "{}")
	p.start("{}")
	const escape = `{"patchbayLog":"escape","text":""}`
	p.Receive(escape) // inline, it means nothing
	p.post("1", "ui/request-display-mode", `{"mode":"fullscreen"}`)
	equal(t, p.now().Mode, fullscreen)
	p.Receive(escape)
	p.post("2", "ui/request-display-mode", `{"mode":"fullscreen"}`)
	equal(t, p.now().Mode, inline)
}

func TestTheResourcesDisplayModesComeBeforeTheApps(t *testing.T) {
	for declared, inlineOnly := range map[string]bool{`["inline"]`: true, `["inline","fullscreen"]`: false} {
		for _, own := range []string{`["inline"]`, `["fullscreen"]`} {
			p := openPage(t, silentServer{}, wire.Object("availableDisplayModes", declared))
			p.start(wire.Object("availableDisplayModes", own))
			equal(t, p.now().InlineOnly, inlineOnly)
		}
	}
}
