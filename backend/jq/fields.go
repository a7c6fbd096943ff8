package jq

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/itchyny/gojq"

	"patchbay/backend/xslices"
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
		return fieldsOfAll(xslices.Map(query.Term.Object.KeyVals, func(member *gojq.ObjectKeyVal) *gojq.Query { return member.Val })...)
	case query.Term.Array != nil:
		return fieldsOf(query.Term.Array.Query)
	}
	return fieldsOf(query.Term.Query)
}

func fieldsOfAll(queries ...*gojq.Query) []string {
	return slices.Concat(xslices.Map(queries, fieldsOf)...)
}

// inputFree are the functions that see their input only through their arguments, if they have any.
var inputFree = []string{"now/0", "empty/0", "range/1", "range/2", "range/3", "first/1", "last/1", "limit/2"}

// readsInput reports whether a part of a query may depend on its input. In doubt, it does.
func readsInput(node reflect.Value) bool {
	switch {
	case node.Kind() == reflect.Slice:
		for i := range node.Len() {
			if readsInput(node.Index(i)) {
				return true
			}
		}
	case node.Kind() == reflect.Pointer && !node.IsNil():
		if query, ok := node.Interface().(*gojq.Query); ok && query.Op == gojq.OpPipe && len(query.Patterns) == 0 {
			return readsInput(reflect.ValueOf(query.Left))
		}
		for _, field := range node.Elem().Fields() {
			if readsInput(field) {
				return true
			}
		}
		return takesInput(node.Interface())
	}
	return false
}

// takesInput is readsInput for one node, without those below it.
func takesInput(node any) bool {
	switch node := node.(type) {
	case *gojq.Term:
		return node.Type == gojq.TermTypeIdentity || node.Type == gojq.TermTypeRecurse || node.Type == gojq.TermTypeIndex ||
			node.Type == gojq.TermTypeFormat && node.Str == nil
	case *gojq.Func:
		return !strings.HasPrefix(node.Name, "$") && !slices.Contains(inputFree, fmt.Sprintf("%s/%d", node.Name, len(node.Args)))
	case *gojq.ObjectKeyVal:
		return node.Val == nil && !strings.HasPrefix(node.Key, "$") // {json} is {json: .json}
	case *gojq.If:
		return node.Else == nil
	}
	return false
}
