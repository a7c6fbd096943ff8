package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/diff"
	"patchbay/backend/jq"
	"patchbay/backend/wire"
)

const (
	longestValue     = 400
	longestDifferent = 80
	mostDifferences  = 8
)

// check returns why an expectation is not exactly one true, or nil.
func (s scope) check(ctx context.Context, expr Expr) Problems {
	values, err := s.eval(ctx, expr.Expression)
	if err == nil && len(values) == 1 && values[0] == "true" {
		return nil
	}
	lines := []string{"expected " + expr.Source}
	if err != nil {
		lines = append(lines, err.Error())
	} else if len(values) != 1 || values[0] != "false" {
		lines = append(lines, "it gave "+s.excerpt(wire.Array(values), longestValue)+", and only a single true passes")
	}
	if !errors.Is(err, jq.ErrStopped) { // its parts would be too
		lines = append(lines, s.explain(ctx, expr)...)
	}
	return Problems{{expr.Line, strings.Join(lines, "\n")}}
}

// explain says what was expected and got of each claim that fails, or else what the expression's parts are.
func (s scope) explain(ctx context.Context, expr Expr) (lines []string) {
	claims := expr.Claims()
	for _, claim := range claims {
		unmet := s.unmet(ctx, claim)
		if unmet != nil && len(claims) > 1 {
			lines = append(lines, "in "+claim.Test)
		}
		lines = append(lines, unmet...)
	}
	if lines != nil {
		return lines
	}
	for _, part := range expr.Parts() {
		if values, err := s.eval(ctx, part); err == nil && strings.Join(values, "") != part.Source {
			lines = append(lines, part.Source+" is "+s.excerpt(s.maskedAs(part.Source, listed(values)), longestValue))
		}
	}
	return lines
}

func listed(values []string) string { return cmp.Or(strings.Join(values, ", "), "nothing") }

func (s scope) valuesOf(ctx context.Context, source string) ([]string, error) {
	expression, err := jq.Parse(source)
	if err != nil {
		return nil, err
	}
	return s.eval(ctx, expression)
}

// unmet returns nil for a claim that holds, or whose sides cannot be had.
func (s scope) unmet(ctx context.Context, claim jq.Claim) []string {
	if verdict, _ := s.valuesOf(ctx, claim.Test); slices.Equal(verdict, []string{"true"}) { // an error is no true
		return nil
	}
	gotValues, err := s.valuesOf(ctx, claim.Got)
	if err != nil {
		return nil
	}
	// Both sides are masked before they are compared or cut, and either's name may be the one that tells a secret.
	masked := func(values []string) string {
		return s.maskedAs(claim.Operand, s.maskedAs(cmp.Or(claim.Within, claim.Got), listed(values)))
	}
	got, operand := masked(gotValues), ""
	var operandValues []string
	if claim.Operand != "" {
		if operandValues, err = s.valuesOf(ctx, claim.Operand); err != nil {
			return nil
		}
		operandValues = slices.Compact(operandValues)
		operand = masked(operandValues)
	}
	lines := []string{
		"expected: " + strings.TrimSpace(claim.Wants+" "+wire.Clip(operand, longestValue)),
		"got:      " + wire.Clip(got, longestValue),
	}
	if claim.Wants == "" {
		lines = append(lines, differences(operand, got)...)
	}
	isCompared := claim.Wants == "" || operand == got
	if isCompared && wire.MaskPattern.MatchString(got) && len(changesBetween(listed(operandValues), listed(gotValues))) > len(changesBetween(operand, got)) {
		lines = append(lines, "the masked values differ")
	}
	return lines
}

func changesBetween(expected, got string) []diff.Change {
	if wire.CheckJSON(expected) != nil || wire.CheckJSON(got) != nil {
		return nil
	}
	return slices.DeleteFunc(diff.Calls(diff.Side{Arguments: expected}, diff.Side{Arguments: got}), onlySpelledOtherwise)
}

// differences says where two values differ, unless that is plain to see.
func differences(expected, got string) (lines []string) {
	changes := changesBetween(expected, got)
	for _, change := range changes[:min(len(changes), mostDifferences)] {
		isWhole := change.Path == "." && change.Line == 0
		isLongText := expected[0] == '"' && got[0] == '"' && max(len(expected), len(got)) > longestDifferent
		if !isWhole || isLongText {
			lines = append(lines, difference(change))
		}
	}
	if len(changes) > mostDifferences {
		lines = append(lines, fmt.Sprintf("and %d more", len(changes)-mostDifferences))
	}
	return lines
}

// onlySpelledOtherwise is true of 1.0 for 1, which jq takes for equal.
func onlySpelledOtherwise(change diff.Change) bool {
	before, after := gjson.Parse(change.Before), gjson.Parse(change.After)
	if change.Line > 0 || before.Type != gjson.Number || after.Type != gjson.Number || before.Num != after.Num {
		return false
	}
	_, wholeBefore := new(big.Int).SetString(before.Raw, 10)
	_, wholeAfter := new(big.Int).SetString(after.Raw, 10)
	return !wholeBefore || !wholeAfter // two integers are compared exactly
}

func difference(change diff.Change) string {
	place := "at " + change.Path
	if change.Line > 0 {
		place = strings.TrimPrefix(fmt.Sprintf("%s, line %d", place, change.Line), "at ., ")
		change.Before, change.After = wire.Quote(change.Before), wire.Quote(change.After)
	} else if change.Path == "." {
		place = "where they differ"
	}
	switch change.Kind {
	case diff.Added:
		return place + ": not expected, got " + wire.Clip(change.After, longestDifferent)
	case diff.Removed:
		return place + ": missing, expected " + wire.Clip(change.Before, longestDifferent)
	}
	before, after := change.Excerpts(longestDifferent/4, longestDifferent/2)
	return place + ": expected " + before.Lead + before.Differs + before.Tail + ", got " + after.Lead + after.Differs + after.Tail
}
