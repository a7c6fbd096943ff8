package inspect

import (
	"fmt"
	"slices"
	"strings"

	"patchbay/backend/check"
	"patchbay/backend/compat"
	"patchbay/backend/config"
	"patchbay/backend/memo"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

const longestPath = 240

// HostFindings returns a server's Catalog of tools, and what every host's rules say of it. It sends nothing.
// Like the catalog, the findings are not masked.
func (i *Inspector) HostFindings(ref servers.Ref) (*registry.List, []compat.Finding, error) {
	list, err := i.pool.Catalog(ref, registry.Tool)
	if err != nil {
		return nil, nil, err
	}
	type key struct {
		list   *registry.List
		server string
	}
	findings, err := memo.Get(i.data.Memo, key{list, ref.ShortName()}, func() ([]compat.Finding, int, error) {
		return compat.Check(list, ref.ShortName(), config.HostIDs()), 0, nil
	})
	return list, findings, err
}

// WithHosts adds to the findings of Check what some hosts would do with the tools that
// the server has listed, and takes out the findings that would only repeat it.
func (i *Inspector) WithHosts(ref servers.Ref, findings []check.Finding, hosts []string) ([]check.Finding, error) {
	if len(hosts) == 0 || !i.pool.HasListed(ref, registry.Tool) {
		return findings, nil
	}
	list, err := i.pool.Catalog(ref, registry.Tool)
	if err != nil {
		return findings, err
	}
	found := compat.Check(list, ref.ShortName(), hosts)
	return appendFound(uncovered(findings, found), found, hosts, i.pool.Masks(ref).Mask), nil
}

// fileWithHosts is WithHosts for the tools of a file, which may have none.
func fileWithHosts(tools *registry.List, server string, findings []check.Finding, hosts []string) []check.Finding {
	if len(hosts) == 0 || tools == nil {
		return findings
	}
	found := compat.Check(tools, server, hosts)
	return appendFound(uncovered(findings, found), found, hosts, func(text string) string { return text })
}

// uncovered returns the findings that no host's finding stands for.
func uncovered(findings []check.Finding, found []compat.Finding) []check.Finding {
	type fault struct {
		rule     string
		position int
	}
	covered := map[fault]bool{}
	for _, finding := range found {
		if rule := finding.Covers(); rule != "" {
			covered[fault{rule, finding.Position}] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(findings), func(finding check.Finding) bool {
		if finding.List == registry.Tool {
			return covered[fault{finding.Rule, finding.Positions[0]}]
		}
		return covered[fault{finding.Rule, compat.WholeList}]
	})
}

func appendFound(findings []check.Finding, found []compat.Finding, hosts []string, mask func(string) string) []check.Finding {
	findings = slices.Grow(findings, len(found))
	worded := map[*compat.Place]check.Finding{} // tools with the same schema share their places
	for _, f := range found {
		finding, known := worded[&f.Places[0]]
		if !known {
			finding = wordFinding(f, hosts, mask)
			worded[&f.Places[0]] = finding
		}
		if f.Position != compat.WholeList {
			finding.Kind, finding.Subject = string(registry.Tool), mask(f.Tool)
			finding.List, finding.Positions = registry.Tool, []int{f.Position}
		}
		if finding.Subject == "" {
			finding.Subject = fmt.Sprintf("tool %d", f.Position+1)
		}
		findings = append(findings, finding)
	}
	return findings
}

// wordFinding puts a host's finding in the form of check's, as if it were about the whole list.
func wordFinding(f compat.Finding, hosts []string, mask func(string) string) check.Finding {
	rule, level := f.Rule, check.Warning
	if rule.Effect.Breaks() {
		level = check.Error
	}
	affected := slices.DeleteFunc(slices.Clone(hosts), func(host string) bool { return !slices.Contains(rule.Hosts, host) })
	return check.Finding{
		Level: level, Rule: rule.ID, Kind: check.AboutServer, Subject: "tools/list", Message: sentences(f.Places, mask), Reason: rule.Reason, Fix: rule.Fix,
		Host: affected[0], Hosts: affected, Effect: string(rule.Effect), Path: wire.Clip(mask(f.Places[0].Path), longestPath),
		Source: rule.Source.URL, Date: rule.Source.Date, Note: rule.Source.Note,
	}
}

// sentences words the first places, and counts the rest.
func sentences(places []compat.Place, mask func(string) string) string {
	const shown = 3
	var text []string
	for _, place := range places[:min(len(places), shown)] {
		text = append(text, wire.Clip(mask(place.Path), longestPath)+" "+mask(place.What)+".")
	}
	if len(places) > shown {
		text = append(text, fmt.Sprintf("(and %d more)", len(places)-shown))
	}
	return strings.Join(text, " ")
}

// ResultAs returns a tool's result as the model of the host with this id would get it.
func (i *Inspector) ResultAs(callID int64, id string) (compat.View, error) {
	host, err := config.FindHost(id)
	if err != nil {
		return compat.View{}, reject.Invalid("%w", err)
	}
	result, err := i.pool.Call(callID)
	if err != nil {
		return compat.View{}, err
	}
	if result.Method != wire.CallTool || result.Reply == nil || result.Reply.IsError {
		return compat.View{}, reject.NotFound("call %d has no result of a tool", callID)
	}
	return compat.ViewAs(host, result.Reply.Value), nil
}
