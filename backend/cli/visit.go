package cli

import (
	"context"
	"strings"

	"patchbay/backend/platform"
	"patchbay/backend/pool"
)

// showLink prints the whole address. Its domain gets a line of its own, since colour may be off.
func (n *notices) showLink(link platform.Link) {
	n.write("  "+escapeLine(link.Before)+n.paint(bold, escapeLine(link.Domain))+escapeLine(link.After)+"\n", false)
	if link.Domain != "" {
		n.printf(plain, "  domain: %s", escapeLine(link.Domain))
	}
	if link.Warning != "" {
		n.warn(link.Warning)
	}
}

// askVisit is the one place where the command line opens a server's address.
func (a *answerer) askVisit(ctx context.Context, question pool.Question) (pool.Answer, error) {
	link := question.Link()
	prompt := "[a]ccept, [d]ecline or [c]ancel? "
	if link.Openable {
		prompt = "[o]pen it, [a]ccept (you open it yourself), [d]ecline or [c]ancel? "
	}
	for {
		choice, err := a.prompter.line(ctx, prompt)
		if err != nil {
			return pool.Answer{}, err
		}
		switch strings.ToLower(strings.TrimSpace(choice)) {
		case "a", "accept":
			return pool.Answer{Action: pool.Accept}, nil
		case "d", "decline":
			return pool.Answer{Action: pool.Decline}, nil
		case "c", "cancel":
			return pool.Answer{Action: pool.Cancel}, nil
		case "o", "open":
			switch err := platform.OpenURL(link.Before + link.Domain + link.After); {
			case err != nil:
				a.notices.warn(err.Error())
			case question.Confirms:
				prompt = "When you are done there: [a]ccept to continue, or [c]ancel? "
			default:
				return pool.Answer{Action: pool.Accept}, nil
			}
		}
	}
}
