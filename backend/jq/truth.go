package jq

import (
	"reflect"
	"slices"
	"strings"

	"github.com/itchyny/gojq"
)

// passedOn names the variables that a query may give as they are.
func passedOn(query *gojq.Query) []string {
	switch {
	case query.Op == gojq.OpAlt:
		return slices.Concat(passedOn(query.Left), passedOn(query.Right))
	case query.Op == gojq.OpPipe:
		return passedOn(query.Right)
	case query.Term == nil || len(query.Term.SuffixList) > 0:
		return nil
	case query.Term.Query != nil:
		return passedOn(query.Term.Query)
	case query.Term.Func != nil && strings.HasPrefix(query.Term.Func.Name, "$"):
		return []string{query.Term.Func.Name[1:]}
	}
	return nil
}

// testedIn names the variables that a query takes for true or false, at any depth.
func testedIn(query *gojq.Query) (names []string) {
	walk(reflect.ValueOf(query), func(node any) {
		for _, condition := range conditionsOf(node) {
			names = append(names, passedOn(condition)...)
		}
	})
	return names
}

// conditionsOf returns the parts of a node of which only the truth counts.
func conditionsOf(node any) []*gojq.Query {
	switch node := node.(type) {
	case *gojq.Query:
		if node.Op == gojq.OpAnd || node.Op == gojq.OpOr {
			return []*gojq.Query{node.Left, node.Right}
		}
		if node.Op == gojq.OpPipe && startsWithNot(node.Right) {
			return []*gojq.Query{node.Left}
		}
	case *gojq.If:
		return []*gojq.Query{node.Cond}
	case *gojq.IfElif:
		return []*gojq.Query{node.Cond}
	case *gojq.Func:
		if node.Name == "select" {
			return node.Args
		}
	}
	return nil
}

func startsWithNot(query *gojq.Query) bool {
	if query.Left != nil {
		return startsWithNot(query.Left)
	}
	return query.String() == "not"
}
