package jq

import (
	"reflect"
	"slices"

	"github.com/itchyny/gojq"
)

// Claim is one thing that an expression says of a value, taken apart for a report. All but Wants are jq.
type Claim struct {
	Test    string // true where the claim holds
	Got     string // the value that it is about
	Within  string // the items that Got is taken from, for any and all
	Wants   string // words that lead up to the operand, such as "at most"; empty for plain equality
	Operand string // empty where Wants says it all
}

// wording is what a test wants, and what it wants before `| not`.
type wording struct{ plain, negated string }

var comparisons = map[gojq.Operator]wording{
	gojq.OpEq: {"", "anything but"},
	gojq.OpNe: {"anything but", ""},
	gojq.OpLt: {"less than", "at least"},
	gojq.OpLe: {"at most", "more than"},
	gojq.OpGt: {"more than", "at most"},
	gojq.OpGe: {"at least", "less than"},
}

// mirrored gives the ordering that says the same with its sides exchanged.
var mirrored = map[gojq.Operator]gojq.Operator{
	gojq.OpEq: gojq.OpEq, gojq.OpNe: gojq.OpNe, gojq.OpLt: gojq.OpGt, gojq.OpLe: gojq.OpGe, gojq.OpGt: gojq.OpLt, gojq.OpGe: gojq.OpLe,
}

// predicates are the functions that test their input against their first argument.
var predicates = map[string]wording{
	"contains":   {"to contain", "not to contain"},
	"inside":     {"to be contained in", "not to be contained in"},
	"startswith": {"to start with", "not to start with"},
	"endswith":   {"to end with", "not to end with"},
	"test":       {"to match", "not to match"},
	"has":        {"to have the key", "not to have the key"},
	"IN":         {"one of", "none of"},
}

// Claims takes an expression apart at each `and` and `or`. It returns nil unless it understands every part.
func (e *Expression) Claims() []Claim {
	query, _ := gojq.Parse(e.Source) // it has parsed before
	return claimsOf(query, "", false)
}

// claimsOf takes the value that a query works on from the jq in subject, which is empty for the input itself.
func claimsOf(query *gojq.Query, subject string, negated bool) []Claim {
	switch {
	case len(query.FuncDefs) > 0 || len(query.Patterns) > 0:
		return nil
	case query.Term != nil && query.Term.Type == gojq.TermTypeQuery && len(query.Term.SuffixList) == 0:
		return claimsOf(query.Term.Query, subject, negated)
	case query.Op == gojq.OpPipe && query.Right.String() == "not":
		return claimsOf(query.Left, subject, !negated)
	case query.Op == gojq.OpPipe:
		return claimsOf(query.Right, pipe(subject, query.Left.String()), negated)
	case query.Op == gojq.OpAnd || query.Op == gojq.OpOr:
		left, right := claimsOf(query.Left, subject, negated), claimsOf(query.Right, subject, negated)
		if left == nil || right == nil {
			return nil
		}
		return slices.Concat(left, right)
	}
	claim, words, understood := claimOf(query, subject, negated)
	if !understood {
		return nil
	}
	claim.Test, claim.Wants = pipe(subject, query.String()), words.plain
	if negated {
		claim.Test, claim.Wants = pipe(claim.Test, "not"), words.negated
	}
	return []Claim{claim}
}

func claimOf(query *gojq.Query, subject string, negated bool) (_ Claim, _ wording, understood bool) {
	if words, compares := comparisons[query.Op]; compares {
		got, operand := query.Left, query.Right
		if !readsInput(reflect.ValueOf(got)) && readsInput(reflect.ValueOf(operand)) {
			got, operand, words = operand, got, comparisons[mirrored[query.Op]]
		}
		return Claim{Got: pipe(subject, got.String()), Operand: pipe(subject, operand.String())}, words, true
	}
	if query.Term == nil || query.Term.Func == nil || len(query.Term.SuffixList) > 0 || len(query.Term.Func.Args) == 0 {
		return Claim{}, wording{}, false
	}
	name, args := query.Term.Func.Name, query.Term.Func.Args
	items, condition := ".[]", args[len(args)-1].String()
	if len(args) == 2 {
		items = args[0].String()
	}
	words, known := predicates[name]
	switch {
	case name == "all" && !negated:
		firstUnfit := "first(" + items + " | select((" + condition + ") | not))"
		return Claim{Got: pipe(subject, firstUnfit), Within: pipe(subject, items)}, wording{plain: "every item to satisfy " + condition}, true
	case name == "any":
		return Claim{Got: pipe(subject, "["+items+"]"), Within: pipe(subject, items)}, wording{"an item that satisfies " + condition, "no item that satisfies " + condition}, true
	case known && subject != "" && (len(args) == 1 || name == "test"):
		return Claim{Got: subject, Operand: pipe(subject, args[0].String())}, words, true
	}
	return Claim{}, wording{}, false
}

func pipe(first, second string) string {
	switch {
	case first == "":
		return second
	case second == ".":
		return first
	}
	return first + " | " + second
}
