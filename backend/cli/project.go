package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/platform"
	"patchbay/backend/project"
	"patchbay/backend/servers"
	"patchbay/backend/workspace"
)

func (a *app) registerEnvironment(root *cobra.Command) {
	root.PersistentFlags().VarP((*filledFlag)(&a.environmentFlag), "environment", "e", "use the project's environment of this `NAME`; also "+platform.EnvironmentVariable)
	_ = root.RegisterFlagCompletionFunc("environment", completeEnvironment) // the flag exists
}

// environment returns the one that the user has asked for, or "".
func (a *app) environment() string {
	return cmp.Or(a.environmentFlag, os.Getenv(platform.EnvironmentVariable))
}

// useProject reads the project that the working folder is in, if there is one.
func (a *app) useProject(c *core.Core) error {
	_, err := c.Workspace.Use(".", a.environment())
	if !errors.Is(err, workspace.ErrNoProject) {
		return err
	}
	if a.environmentFlag != "" {
		return fmt.Errorf("-e %s names a project's environment, but %w (for a server's variable, use --env)", a.environmentFlag, err)
	}
	return nil
}

// ownProject returns the project for a command that needs one.
func ownProject(c *core.Core) (*servers.Project, error) {
	if p := c.Servers.Project(); p != nil {
		return p, nil
	}
	return nil, workspace.ErrNoProject
}

// sayWhich tells which server a name has been taken for, where the project and something else both have it.
func (a *app) sayWhich(c *core.Core, operand string, found servers.Ref) error {
	own, inProject := c.Servers.Project().Server(operand)
	switch {
	case found.Origin == servers.InProject && operand == own.Name:
		a.sayShared(c, found)
	case found.Origin == servers.InProject:
	case inProject && found.Origin != servers.InConfig:
		both := fmt.Sprintf("%q is %s, and also a server in %s. For the project's, run 'patchbay approve' or write %q", operand, c.Servers.Rival(own), project.FileName, own.String())
		if a.environment() != "" { // which the other would ignore
			return errors.New(both)
		}
		a.notices.warn(both + ". This goes to yours.")
	case a.environmentFlag != "":
		return fmt.Errorf("%s is not one of the project's servers, so -e %s would not apply to it", found, a.environmentFlag)
	}
	return nil
}

func (a *app) sayShared(c *core.Core, own servers.Ref) {
	if rival := c.Servers.Rival(own); rival != "" {
		a.notices.printf(dim, "%q is the project's server here, though %s has that name too.", own.Name, rival)
	}
}

// sayEachShared is sayShared for the project's servers among some. It also names a flow's own that hides one.
func (a *app) sayEachShared(c *core.Core, refs []servers.Ref) {
	said := map[string]bool{}
	for _, ref := range refs {
		_, inProject := c.Servers.Project().Server(ref.Name)
		switch {
		case said[ref.String()]:
		case ref.Origin == servers.InProject:
			a.sayShared(c, ref)
		case ref.Origin == servers.InFlow && inProject:
			a.notices.warn(fmt.Sprintf("%s has a server of its own called %q, which it uses in every environment", platform.Nearby(ref.File), ref.Name))
		}
		said[ref.String()] = true
	}
}

func completeEnvironment(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return complete(typed, func(c *core.Core) (candidates []candidate) {
		if p := c.Servers.Project(); p != nil {
			for _, name := range p.EnvironmentNames() {
				candidates = append(candidates, candidate{word: name})
			}
		}
		return candidates
	}), cobra.ShellCompDirectiveNoFileComp
}

// addVersusFlag is for a command that can compare two environments.
func addVersusFlag(cmd *cobra.Command, environment *string, usage string) {
	cmd.Flags().Var((*filledFlag)(environment), "versus", usage)
	_ = cmd.RegisterFlagCompletionFunc("versus", completeEnvironment) // the flag exists
}

// otherEnvironment returns a server as the environment of --versus has it.
func otherEnvironment(c *core.Core, server servers.Ref, environment string) (servers.Ref, error) {
	other, err := c.Servers.InEnvironment(server, environment)
	if err == nil && other.Environment == server.Environment {
		err = fmt.Errorf("--versus %s would compare that environment with itself: pick the first with -e", environment)
	}
	return other, err
}
