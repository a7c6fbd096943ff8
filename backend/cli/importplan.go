package cli

import (
	"cmp"
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/servers"
	"patchbay/backend/xslices"
)

func (a *app) printPlan(preview []servers.Candidate, o *importer) {
	header := []string{"NAME", "ACTION", "TARGET"}
	if len(preview) > 0 && preview[0].Host != "" {
		header = append(header, "HOST")
	}
	a.out.table(header, xslices.Map(preview, func(candidate servers.Candidate) []string {
		action, name, _ := o.plan(candidate)
		return []string{name, action, launchLine(candidate.Server), candidate.Host}[:len(header)]
	}))
	_ = a.out.flush() // ahead of what is said about it; Main reports a failure
	a.notices.namesTaken(preview, o)
}

// launchLine includes a command's variables, since they can change what it runs.
func launchLine(server config.Server) string {
	public, _ := server.Hide()
	words := xslices.Map(public.Env, func(pair config.Pair) string { return pair.Name + "=" + config.JoinWords([]string{pair.Value}) })
	return strings.Join(append(words, public.Target()), " ")
}

// remarks says why a candidate is skipped, or what of it is left behind or still to give.
func (n *notices) remarks(candidate servers.Candidate) {
	name := escapeLine(cmp.Or(candidate.Server.Name, candidate.SaveAs, candidate.Host, "an entry"))
	if candidate.Standing == servers.Skipped {
		n.printf(yellow, "Skipped %s: %s", name, candidate.Skipped)
		return
	}
	for _, note := range candidate.Notes {
		n.printf(plain, "%s: %s", name, note)
	}
	if missing := candidate.Server.Missing(); missing != nil && candidate.Standing != servers.Present {
		n.printf(plain, "%s: %s. Give it with --input NAME=VALUE, or when first asked.", name, missing)
	}
}

func (n *notices) namesTaken(preview []servers.Candidate, o *importer) {
	for _, candidate := range preview {
		if candidate.Standing == servers.Present && o.fills(candidate) {
			n.printf(yellow, "%s keeps its saved values. Use --replace to save those of --input.", candidate.SaveAs)
		}
		if _, name, saves := o.plan(candidate); !saves && candidate.Standing == servers.Conflict {
			n.printf(yellow, "Skipped %s: another server has this name. Use --replace or --keep-both.", name)
		}
	}
}
