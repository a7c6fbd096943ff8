package bridge

import (
	"slices"
	"strings"

	"patchbay/backend/compat"
	"patchbay/backend/config"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

const (
	mostPlaces   = 20
	longestShown = 64 << 10
)

// HostChoice is a host as the window offers it.
type HostChoice struct {
	ID       string   `json:"id"`
	Label    string   `json:"label"`
	Client   string   `json:"client"`
	Declares []string `json:"declares"`
	Rules    int      `json:"rules"`
}

// Hosts returns every host that can be chosen.
func (a *API) Hosts() []HostChoice {
	return xslices.Map(config.Hosts, func(host config.Host) HostChoice {
		choice := HostChoice{ID: host.ID, Label: host.Label, Client: host.Client, Declares: host.Declares.Names()}
		for _, rule := range compat.Rules {
			if slices.Contains(rule.Hosts, host.ID) {
				choice.Rules++
			}
		}
		return choice
	})
}

// HostMatrix is a server's tools by some hosts.
type HostMatrix struct {
	Columns []HostColumn `json:"columns"`
	Rows    []HostRow    `json:"rows"` // the whole list first, if a host minds it; then the tools that a model sees
}

// HostColumn counts a host's tools by the worst that it does to each.
type HostColumn struct {
	Host        string `json:"host"`
	RefusesList bool   `json:"refusesList"`
	Refused     int    `json:"refused"`
	HiddenBy    int    `json:"hiddenBy"` // tools that each hide all of them
	Dropped     int    `json:"dropped"`
	Cut         int    `json:"cut"`
	Altered     int    `json:"altered"`
}

// HostRow is a tool, and the worst that each column's host does to it.
type HostRow struct {
	Name     string          `json:"name"`
	Position int             `json:"position"` // in the list; -1 for the list as a whole
	Cells    []compat.Effect `json:"cells" ts_type:"('' | 'refuses' | 'drops' | 'cuts' | 'alters')[]"`
}

// HostMatrix returns what some hosts would do with a server's tools. It sends nothing.
func (a *API) HostMatrix(server string, hosts []string) (HostMatrix, error) {
	list, findings, err := a.core.Inspect.HostFindings(a.server(server))
	if err != nil {
		return HostMatrix{}, err
	}
	cells := worstEffects(findings, hosts)
	matrix := HostMatrix{Rows: []HostRow{}, Columns: xslices.Map(hosts, func(host string) HostColumn { return HostColumn{Host: host} })}
	if whole := cells[compat.WholeList]; whole != nil {
		matrix.Rows = append(matrix.Rows, HostRow{Position: compat.WholeList, Cells: whole})
	}
	untouched := make([]compat.Effect, len(hosts))
	for position, tool := range compat.ForModel(list) {
		row := HostRow{Name: tool.Name, Position: position, Cells: cells[position]}
		if row.Cells == nil {
			row.Cells = untouched
		}
		matrix.Rows = append(matrix.Rows, row)
	}
	for _, row := range matrix.Rows {
		for at, effect := range row.Cells {
			matrix.Columns[at].count(row.Position, effect)
		}
	}
	return matrix, nil
}

// worstEffects returns a row of cells for each position that any of the hosts minds.
func worstEffects(findings []compat.Finding, hosts []string) map[int][]compat.Effect {
	cells := map[int][]compat.Effect{}
	for _, finding := range findings {
		for at, host := range hosts {
			if !slices.Contains(finding.Rule.Hosts, host) {
				continue
			}
			if cells[finding.Position] == nil {
				cells[finding.Position] = make([]compat.Effect, len(hosts))
			}
			cell := &cells[finding.Position][at]
			if *cell == "" || severity(finding.Rule.Effect) > severity(*cell) {
				*cell = finding.Rule.Effect
			}
		}
	}
	return cells
}

func severity(effect compat.Effect) int { return -slices.Index(compat.Effects, effect) }

func (c *HostColumn) count(position int, effect compat.Effect) {
	switch {
	case effect == "":
	case position == compat.WholeList:
		c.RefusesList = true
	case effect == compat.Refuses:
		c.Refused++
	case effect == compat.Hides:
		c.HiddenBy++
	case effect == compat.Drops:
		c.Dropped++
	case effect == compat.Cuts:
		c.Cut++
	default:
		c.Altered++
	}
}

// HostFault is one rule that fires in a cell.
type HostFault struct {
	Rule   string         `json:"rule"`
	Effect compat.Effect  `json:"effect"`
	Reason string         `json:"reason"`
	Fix    string         `json:"fix"`
	Source compat.Source  `json:"source"`
	Places []compat.Place `json:"places"`
	More   int            `json:"more"` // places that are left out
}

// HostCell returns the faults behind a cell of HostMatrix, the worst first.
func (a *API) HostCell(server, host string, position int) ([]HostFault, error) {
	_, findings, err := a.core.Inspect.HostFindings(a.server(server))
	faults := []HostFault{}
	for _, finding := range findings {
		rule := finding.Rule
		if finding.Position != position || !slices.Contains(rule.Hosts, host) {
			continue
		}
		places := xslices.Map(pageOf(finding.Places, 0, mostPlaces), func(place compat.Place) compat.Place {
			return compat.Place{Path: wire.Clip(place.Path, longestLabel), What: place.What}
		})
		faults = append(faults, HostFault{rule.ID, rule.Effect, rule.Reason, rule.Fix, rule.Source, places, len(finding.Places) - len(places)})
	}
	slices.SortStableFunc(faults, func(a, b HostFault) int { return severity(b.Effect) - severity(a.Effect) })
	return faults, err
}

// ModelResult is a tool's result as a host's model would get it.
type ModelResult struct {
	Form compat.Form `json:"form"`
	Gets compat.Fact `json:"gets"`
	Size compat.Fact `json:"size"`
	// Head and Tail are the text before and after the CutBytes that pass the host's limit.
	Head     string `json:"head"`
	CutBytes int    `json:"cutBytes"`
	Tail     string `json:"tail"`
	Unshown  int    `json:"unshown"` // bytes at the end of Head that are too many for the window
}

// ResultAs returns a call's result as a host's model would get it.
func (a *API) ResultAs(callID int64, host string) (ModelResult, error) {
	view, err := a.core.Inspect.ResultAs(callID, host)
	result := ModelResult{Form: view.Form, Gets: view.Gets, Size: view.Size, Head: view.Text}
	if view.IsCut() {
		result.Head, result.Tail = view.Text[:view.CutFrom], view.Text[view.CutTo:]
		result.CutBytes = view.CutTo - view.CutFrom
	}
	if len(result.Head) > longestShown {
		result.Unshown = len(result.Head) - longestShown
		result.Head = strings.ToValidUTF8(result.Head[:longestShown], "")
	}
	return result, err
}
