package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"patchbay/backend/check"
	"patchbay/backend/compat"
	"patchbay/backend/config"
	"patchbay/backend/pool"
)

// hostsFlag is the hosts that --host has named, each once.
type hostsFlag []string

func (h *hostsFlag) register(cmd *cobra.Command) {
	ids := config.HostIDs()
	cmd.Flags().Var(h, "host", "also say what this `HOST` would refuse, drop, cut or alter; repeatable: "+strings.Join(ids, ", "))
	_ = cmd.RegisterFlagCompletionFunc("host", cobra.FixedCompletions(ids, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

func (h *hostsFlag) Type() string   { return "stringArray" }
func (h *hostsFlag) String() string { return strings.Join(*h, ",") }

func (h *hostsFlag) Set(value string) error {
	for id := range strings.SplitSeq(value, ",") {
		if _, err := config.FindHost(id); err != nil {
			return err
		}
		if !slices.Contains(*h, id) {
			*h = append(*h, id)
		}
	}
	return nil
}

var effectWords = map[compat.Effect]string{
	compat.Refuses: "refuses the request", compat.Hides: "hides every tool", compat.Drops: "drops the tool", compat.Cuts: "cuts it", compat.Alters: "alters it",
}

// printHostRule ends the findings of a host's rule with who does what, and how that is known.
func printHostRule(line func(format string, args ...any), finding check.Finding) {
	if finding.Host == "" {
		return
	}
	line("  Host: %s (%s)", strings.Join(finding.Hosts, ", "), effectWords[compat.Effect(finding.Effect)])
	line("  Source: %s (%s)", finding.Source, finding.Date)
	if finding.Note != "" {
		line("  Note: %s", finding.Note)
	}
}

// noteHostView follows a result with what the model would get of it, if the server was called as a host.
func (a *app) noteHostView(id string, result pool.Result) {
	if id == "" || result.Reply == nil || result.Reply.IsError {
		return
	}
	host, _ := config.FindHost(id) // it has connected as this host
	_ = a.out.flush()              // keeps the order on a terminal; Main reports a failure
	view := compat.ViewAs(host, result.Reply.Value)
	note := "As " + id + ": " + view.Gets.Text + " " + view.Size.Text
	if view.IsCut() {
		a.notices.warn(note)
	} else {
		a.notices.printf(plain, "%s", note)
	}
}
