package core_test

import (
	"strings"
	"testing"

	"patchbay/backend/config"
	"patchbay/backend/mcptest"
)

func TestNoTapIsOfferedThatAHostCouldNotUse(t *testing.T) {
	g := guardSound(t)
	b := open(t, g.person).add(g.server).add(served(t, "open", mcptest.Handler(mcptest.Options{})))
	refused := func(name, reason string) {
		t.Helper()
		_, _, err := b.Roster.ExportTapped(t.Context(), "cursor", []string{name})
		if err == nil {
			t.Fatalf("%s was offered a tap", name)
		}
		contains(t, err.Error(), name+" cannot be tapped", reason)
	}
	equal(t, b.Pool.Connect(t.Context(), b.ref("s")) != nil, true)
	refused("s", "OAuth")
	check(t, b.Pool.SignIns.Login(t.Context(), b.ref("s")))
	b = b.restart()
	refused("s", "OAuth")

	snippet, commands, err := b.Roster.ExportTapped(t.Context(), "cursor", nil)
	check(t, err)
	equal(t, strings.Contains(snippet.Text, `"s"`), false)
	contains(t, snippet.Notes[0], "s cannot be tapped")
	equal(t, len(commands), 1)
	contains(t, commands[0], "tap open", config.JoinWords([]string{"--data-folder", b.home}))

	const caution = "open: if it signs in with OAuth"
	contains(t, strings.Join(snippet.Notes, "\n"), caution)
	check(t, b.Pool.Connect(t.Context(), b.ref("open")))
	snippet, _, err = b.Roster.ExportTapped(t.Context(), "cursor", nil)
	check(t, err)
	equal(t, strings.Contains(strings.Join(snippet.Notes, "\n"), caution), false)

	const unreached = "https://tracker.invalid/mcp"
	b.add(config.Server{Name: "client", Transport: config.HTTP, URL: unreached, OAuth: config.OAuth{ClientID: "ours"}})
	refused("client", "OAuth")
	b.add(config.Server{Name: "private", Transport: config.HTTP, URL: unreached, TLS: config.TLS{SkipVerify: true}})
	refused("private", "TLS")

	b.add(config.Server{Name: "token", Transport: config.HTTP, URL: g.server.URL, Headers: []config.Pair{{Name: "Authorization", Value: "Bearer ${TOKEN}"}}})
	_, commands, err = b.Roster.ExportTapped(t.Context(), "cursor", []string{"token"})
	check(t, err)
	equal(t, len(commands), 1)
}
