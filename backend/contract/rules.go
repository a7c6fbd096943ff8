package contract

import (
	"slices"
	"strings"
)

const ruleIDs = `added removed input-added input-removed input-required input-optional output-added output-removed output-required output-optional
	type-narrowed type-widened type-changed enum-narrowed enum-widened enum-changed range-narrowed range-widened items-narrowed items-widened
	constraint-added constraint-removed object-closed object-opened default-changed deprecation-changed unclassed
	annotation-changed task-support-changed media-type-changed description-changed instructions-changed other-changed`

// IsRule reports whether a Change can have this id as its Rule.
func IsRule(id string) bool { return slices.Contains(strings.Fields(ruleIDs), id) }
