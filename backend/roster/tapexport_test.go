package roster_test

import (
	"strings"
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
)

func TestNoTapIsOfferedThatAHostCouldNotUse(t *testing.T) {
	g := GuardSound(t)
	b := Open(t, g.Person).Add(g.Server).Add(Served(t, "open", mcptest.Handler(mcptest.Options{})))
	refused := func(name, reason string) {
		t.Helper()
		_, _, err := b.Roster.ExportTapped(t.Context(), "cursor", []string{name})
		if err == nil {
			t.Fatalf("%s was offered a tap", name)
		}
		Contains(t, err.Error(), name+" cannot be tapped", reason)
	}
	Equal(t, b.Pool.Connect(t.Context(), b.Ref("s")) != nil, true)
	refused("s", "OAuth")
	Check(t, b.Pool.SignIns.Login(t.Context(), b.Ref("s")))
	b = b.Restart()
	refused("s", "OAuth")

	snippet, commands, err := b.Roster.ExportTapped(t.Context(), "cursor", nil)
	Check(t, err)
	Equal(t, strings.Contains(snippet.Text, `"s"`), false)
	Contains(t, snippet.Notes[0], "s cannot be tapped")
	Equal(t, len(commands), 1)
	Contains(t, commands[0], "tap open", config.JoinWords([]string{"--data-folder", b.Home}))

	const caution = "open: if it signs in with OAuth"
	Contains(t, strings.Join(snippet.Notes, "\n"), caution)
	Check(t, b.Pool.Connect(t.Context(), b.Ref("open")))
	snippet, _, err = b.Roster.ExportTapped(t.Context(), "cursor", nil)
	Check(t, err)
	Equal(t, strings.Contains(strings.Join(snippet.Notes, "\n"), caution), false)

	const unreached = "https://tracker.invalid/mcp"
	b.Add(config.Server{Name: "client", Transport: config.HTTP, URL: unreached, OAuth: config.OAuth{ClientID: "ours"}})
	refused("client", "OAuth")
	b.Add(config.Server{Name: "private", Transport: config.HTTP, URL: unreached, TLS: config.TLS{SkipVerify: true}})
	refused("private", "TLS")

	b.Add(config.Server{Name: "token", Transport: config.HTTP, URL: g.Server.URL, Headers: []config.Pair{{Name: "Authorization", Value: "Bearer ${TOKEN}"}}})
	_, commands, err = b.Roster.ExportTapped(t.Context(), "cursor", []string{"token"})
	Check(t, err)
	Equal(t, len(commands), 1)
}
