package cli

import (
	"bufio"
	"context"
	"os"
	"strings"

	"patchbay/backend/core"
	"patchbay/backend/oauth"
	"patchbay/backend/platform"
	"patchbay/backend/servers"
)

// signIn is the person's part in signing in.
type signIn struct {
	*app
	core      *core.Core
	ownsStdin bool
}

// browse shows the address, and takes a pasted redirect where the browser may be on another machine.
func (s *signIn) browse(ctx context.Context, server servers.Ref, address string) error {
	elsewhere := os.Getenv("SSH_CONNECTION") != "" || !platform.HasDisplay()
	s.notices.printf(plain, "To sign in to %s, approve in a browser at:\n\n  %s\n", escapeLine(server.String()), escapeLine(address))
	if !elsewhere || os.Getenv("BROWSER") != "" {
		if err := platform.OpenURL(address); err != nil {
			s.notices.warn(err.Error() + ". Open the address yourself")
			elsewhere = true
		}
	}
	input := s.prompter
	if s.ownsStdin && !isTerminal(s.in) {
		input = &prompter{in: s.in, lines: bufio.NewReader(s.in), notices: s.notices}
	}
	if !elsewhere || input == nil {
		return nil
	}
	s.notices.printf(plain, "If the browser is on another machine, it ends on a page that does not load. Paste that page's address here.")
	for {
		line, readErr := input.await(ctx, "", input.readLine)
		if strings.TrimSpace(line) != "" {
			err := s.core.Pool.SignIns.PasteRedirect(server, line)
			if err == nil {
				return nil
			}
			s.notices.warn(err.Error())
		}
		if readErr != nil {
			return nil //nolint:nilerr // the browser may still reach the listener
		}
	}
}

// stepWatcher prints the whole trace if verbose, and else only what goes wrong
// while the browser is awaited, since that does not end the wait.
func (n *notices) stepWatcher(verbose bool) func(oauth.Step) {
	return func(step oauth.Step) {
		switch {
		case verbose:
			n.step(step)
		case step.Ignored:
			n.warn(step.Detail)
		}
	}
}

func (n *notices) step(step oauth.Step) {
	mark, colour := "ok", bold
	if !step.OK {
		mark, colour = "no", yellow
	}
	n.printf(colour, "[%s] %s: %s", mark, step.Title, step.Detail)
	if step.Exchange != "" {
		n.block(dim, "     "+strings.ReplaceAll(step.Exchange, "\n", "\n     "))
	}
}
