package servers

import (
	"errors"
	"os"
	"slices"
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/suggest"
	"patchbay/backend/transport"
	"patchbay/backend/wire"
)

// Names returns every name that Find knows a server by.
func (d *Directory) Names() []string {
	names := []string{DemoName}
	for _, entry := range d.configEntries() {
		names = append(names, entry.Server.Name)
	}
	for _, ref := range d.Project().Refs() {
		names = append(names, ref.Name)
	}
	saved, _ := d.data.Store.Servers.All() // whoever uses a name reports a fault of the store
	for _, server := range saved {
		names = append(names, server.Definition.Name)
	}
	return names
}

// Suggestion is what may follow a message about an unknown server: `. Did you mean "x"?`, or nothing.
func (d *Directory) Suggestion(name string) string { return suggest.After(name, d.Names()) }

// refuseTypo fails for a typed server that is one word and no program. To try it
// would record the word as a server, which the window would then list.
func (d *Directory) refuseTypo(server config.Server) error {
	word := server.Command
	setsPath := server.EnvFile != "" || slices.ContainsFunc(server.Env, func(pair config.Pair) bool { return strings.EqualFold(pair.Name, "PATH") })
	if server.Transport != config.Stdio || len(server.Args) > 0 || strings.ContainsAny(word, `/\$`) || setsPath {
		return nil
	}
	ownPath := func() string { return os.Getenv("PATH") }
	failure, missing := errors.AsType[*wire.Failure](transport.FindProgram(word, ownPath, d.Environment.LoginPath))
	if !missing || failure.Stage != wire.StageCommand {
		return nil
	}
	failure.Code, failure.Target = wire.NotFound, server.ShownTarget()
	failure.Message = "no server or command is called " + wire.Quote(failure.Target)
	if question := suggest.DidYouMean(word, d.Names()); question != "" {
		failure.Hint, failure.Evidence = question, ""
	} else {
		failure.Hint = "'patchbay servers' lists the saved servers. For a command, install it or give its full path."
	}
	return failure
}
