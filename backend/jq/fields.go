package jq

import (
	"slices"

	"github.com/itchyny/gojq"
)

var assignments = []gojq.Operator{
	gojq.OpAssign, gojq.OpModify, gojq.OpUpdateAdd, gojq.OpUpdateSub, gojq.OpUpdateMul, gojq.OpUpdateDiv, gojq.OpUpdateMod, gojq.OpUpdateAlt,
}

// fieldsOf names the members of its input that a query reads as .name. It does
// not follow functions, whose arguments may see another input.
func fieldsOf(query *gojq.Query) []string {
	switch {
	case query == nil || slices.Contains(assignments, query.Op):
		return nil
	case query.Op == gojq.OpPipe && len(query.Patterns) == 0:
		return fieldsOf(query.Left)
	case query.Term == nil:
		return slices.Concat(fieldsOf(query.Left), fieldsOf(query.Right))
	case query.Term.Index != nil && query.Term.Index.Name != "":
		return []string{query.Term.Index.Name}
	case query.Term.Str != nil:
		return fieldsOfAll(query.Term.Str.Queries...)
	case query.Term.If != nil:
		return fieldsOfAll(query.Term.If.Cond, query.Term.If.Then, query.Term.If.Else)
	case query.Term.Object != nil:
		var values []*gojq.Query
		for _, member := range query.Term.Object.KeyVals {
			values = append(values, member.Val)
		}
		return fieldsOfAll(values...)
	case query.Term.Array != nil:
		return fieldsOf(query.Term.Array.Query)
	}
	return fieldsOf(query.Term.Query)
}

func fieldsOfAll(queries ...*gojq.Query) (fields []string) {
	for _, query := range queries {
		fields = append(fields, fieldsOf(query)...)
	}
	return fields
}
