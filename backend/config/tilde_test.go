package config_test

import (
	"fmt"
	"testing"

	"patchbay/backend/config"
)

func TestALeadingTildeIsTheHomeFolder(t *testing.T) {
	t.Setenv("HOME", "/home/me")
	for _, c := range []struct {
		words []string
		want  string
	}{
		{[]string{"~/bin/go", "~/a.js", "~", "~1.2", "a~/b", "./~/c"}, "/home/me/bin/go [/home/me/a.js ~ ~1.2 a~/b ./~/c]"},
		{[]string{"docker", "-v", "~/data:/data/"}, "docker [-v /home/me/data:/data/]"},
		{[]string{"srv", "-c", "~/srv.toml"}, "srv [-c /home/me/srv.toml]"},
		{[]string{"bash", "~/run.sh"}, "bash [/home/me/run.sh]"},
		{[]string{"bash", "-lc", "~/run.sh a"}, "bash [-lc ~/run.sh a]"},
		{[]string{"/usr/bin/ssh", "box", "~/run.sh"}, "/usr/bin/ssh [box ~/run.sh]"},
	} {
		server, _, err := config.Server{
			Transport: config.Stdio, Command: c.words[0], Args: c.words[1:],
			Env: []config.Pair{{Name: "DB", Value: "~/db"}, {Name: "PIN", Value: "~/x"}}, Secret: []string{"PIN"},
		}.Resolve(nil, nil)
		if got := fmt.Sprint(server.Command, " ", server.Args, server.Env); err != nil || got != c.want+" [{DB /home/me/db} {PIN ~/x}]" {
			t.Errorf("%q: got %s, %v", c.words, got, err)
		}
	}
}
