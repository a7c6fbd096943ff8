package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"patchbay/backend/xslices"
)

// maker builds the command of a name.
type maker struct {
	name  string
	build func(*app) *cobra.Command
}

func (l listing) maker() maker {
	return maker{l.name, func(a *app) *cobra.Command { return newListCommand(a, l) }}
}

// commandGroup is a heading of the help, and the commands under it.
type commandGroup struct {
	title  string
	makers []maker
}

func commandGroups() []commandGroup {
	return []commandGroup{
		{"Use a server", append(xslices.Map(listings, listing.maker), []maker{
			{"skills", newSkillsCommand},
			{"describe", newDescribeCommand},
			{"call", newCallCommand},
			{"read", newReadCommand},
			{"prompt", newPromptCommand},
			{"send", newSendCommand},
		}...)},
		{"Save servers", []maker{
			{"add", newAddCommand},
			{"servers", newServersCommand},
			{"remove", newRemoveCommand},
			{"import", newImportCommand},
			{"export", newExportCommand},
		}},
		{"Sign in", []maker{
			{"login", newLoginCommand},
			{"logout", newLogoutCommand},
			{"auth", newAuthCommand},
		}},
		{"Use a model", []maker{
			{"model", newModelCommand},
			{"ask", newAskCommand},
			{"chats", newChatsCommand},
		}},
		{"Work on a project", []maker{
			{"init", newInitCommand},
			{"test", newTestCommand},
			{"approve", newApproveCommand},
		}},
		{"Test and generate", []maker{
			{"run", newRunCommand},
			{"draft", newDraftCommand},
			{"compare", newCompareCommand},
			{"check", newCheckCommand},
			{"fuzz", newFuzzCommand},
			{"load", newLoadCommand},
			{"snapshot", newSnapshotCommand},
			{"generate", newGenerateCommand},
			{"docs", newDocsCommand},
		}},
		{"See what was sent", []maker{
			{"history", newHistoryCommand},
			{"wire", newWireCommand},
			{"secrets", newSecretsCommand},
			{"tap", newTapCommand},
		}},
		{"Be a server", []maker{
			{"demo", newDemoCommand},
			{"mock", newMockCommand},
		}},
	}
}

// addCommands adds the command that the line starts with, or else all of them: making their flags takes over a millisecond.
func (a *app) addCommands(root *cobra.Command) {
	groups := commandGroups()
	isNamed := func(m maker) bool { return len(a.args) > 0 && a.args[0] == m.name }
	oneIsNamed := slices.ContainsFunc(groups, func(group commandGroup) bool { return slices.ContainsFunc(group.makers, isNamed) })
	for _, group := range groups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for _, m := range group.makers {
			if oneIsNamed && !isNamed(m) {
				continue
			}
			command := m.build(a)
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
}
