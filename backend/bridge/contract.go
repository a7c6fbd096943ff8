package bridge

import (
	"patchbay/backend/contract"
	"patchbay/backend/diff"
	"patchbay/backend/registry"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// ContractChanges counts a server's latest changes, and has the first of them.
type ContractChanges struct {
	At           int64            `json:"at"` // Unix milliseconds
	Breaking     int              `json:"breaking"`
	Descriptions int              `json:"descriptions"`
	Compatible   int              `json:"compatible"`
	Rows         []ContractChange `json:"rows"`
}

// ContractChange is a change, with the stretch that differs marked in its values.
type ContractChange struct {
	Class   contract.Class `json:"class"`
	Rule    string         `json:"rule"`
	Kind    registry.Kind  `json:"kind" ts_type:"registry.Kind | 'server'"`
	Name    string         `json:"name"`
	Path    string         `json:"path"`
	Message string         `json:"message"`
	Before  diff.Excerpt   `json:"before"`
	After   diff.Excerpt   `json:"after"`
}

// Changes returns how a server's definitions have changed since the last dismissal, with at most this many rows.
func (a *API) Changes(server string, rows int) (ContractChanges, error) {
	latest, err := a.core.Inspect.Changes(server)
	changes := contractChanges(latest.Changes, rows)
	changes.At = latest.At.UnixMilli()
	return changes, err
}

func contractChanges(changes []contract.Change, rows int) ContractChanges {
	return ContractChanges{
		Breaking:     contract.Count(changes, contract.Breaking),
		Descriptions: contract.Count(changes, contract.Description), Compatible: contract.Count(changes, contract.Compatible),
		Rows: xslices.Map(pageOf(changes, 0, rows), contractChange),
	}
}

func contractChange(change contract.Change) ContractChange {
	row := ContractChange{
		Class: change.Class, Rule: change.Rule, Kind: registry.Kind(change.Kind), Name: change.Name, Path: change.Path, Message: wire.Clip(change.Message, longestLabel),
	}
	row.Before, row.After = diff.Change{Before: change.Before, After: change.After}.Excerpts(longestLabel, longestText)
	row.Before.Tail, row.After.Tail = wire.Clip(row.Before.Tail, longestLabel), wire.Clip(row.After.Tail, longestLabel)
	return row
}

// DismissChanges forgets a server's latest changes.
func (a *API) DismissChanges(server string) error {
	return a.core.Inspect.DismissChanges(server)
}
