package roster

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"

	"patchbay/backend/config"
	"patchbay/backend/servers"
)

// inputGroups has a group for each file and project of one import.
type inputGroups map[[2]string]string

// join returns a candidate's server with its named inputs in the group of its source.
// A group is random, so that no later file can claim an answer by its name.
func (g inputGroups) join(candidate servers.Candidate) config.Server {
	server, source := candidate.Server.Clone(), [2]string{candidate.Path, candidate.Server.Folder}
	if g[source] == "" {
		g[source] = rand.Text()
	}
	for i, input := range server.Inputs {
		if input.IsNamed() && input.IsOpen() {
			server.Inputs[i].Group = g[source]
		}
	}
	return server
}

// waitingFor returns the other saved servers that have yet to be given an input of the named one.
func (r *Roster) waitingFor(name string, input config.Input) (names []string) {
	names = []string{}
	if input.Group == "" {
		return names
	}
	all, _ := r.data.Store.Servers.All() // without them, each is asked by itself
	for _, saved := range all {
		if saved.Definition.Name != name && slices.ContainsFunc(saved.Definition.Inputs, func(other config.Input) bool {
			return other.Group == input.Group && other.Placeholder == input.Placeholder && other.IsOpen()
		}) {
			names = append(names, saved.Definition.Name)
		}
	}
	return names
}

// shareAnswers gives a server's answers to those that wait for the same, and returns a notice of any that failed.
func (r *Roster) shareAnswers(ctx context.Context, from config.Server, keepForRun bool) (notice string) {
	answers := map[string]config.Server{}
	for _, input := range from.Inputs {
		if input.IsOpen() {
			continue
		}
		for _, name := range r.waitingFor(from.Name, input) {
			given := answers[name]
			if given.Inputs = append(given.Inputs, input); from.WantsSecret(input.Name) {
				given.Secret = append(given.Secret, input.Name)
			}
			answers[name] = given
		}
	}
	for name, given := range answers {
		server, saved, err := r.servers.Unsealed(ctx, servers.SavedAs(name))
		if err == nil {
			_, _, err = r.saveAlone(ctx, Edit{PreviousName: name, Server: server.Overlay(given), Revision: saved.Revision(), KeepForRun: keepForRun})
		}
		if err != nil {
			notice += fmt.Sprintf(" %s will ask for the same values again: %v.", name, err)
		}
	}
	return notice
}
