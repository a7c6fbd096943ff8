package flow

// A jq comment runs to the end of its line, and YAML joins the lines of most
// text into one. Where a comment would so take in code, the file is refused.

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"patchbay/backend/jq"
)

// checkComments looks at an expression that is all or a part of a node's text.
func (p *parser) checkComments(node *yaml.Node, expression string) {
	for _, span := range jq.Comments(expression) {
		before, _, _ := strings.Cut(node.Value, expression)
		written := p.source.fromHash(node, strings.Count(before+expression[:span[0]], "#"))
		if line := swallowed(expression[span[0]:span[1]], written); line != "" {
			p.fail(node, "the jq comment would take in the line after it, %s: write the text after | with no \\ ending a comment, or move the comment out of it", line)
			return
		}
	}
}

// checkHoleComments looks at each ${{ }} of a node's text.
func (p *parser) checkHoleComments(node *yaml.Node) {
	var found hole
	if strings.Contains(node.Value, "#") && found.split(node.Value, node.Line) == nil {
		for _, expr := range found.exprs {
			p.checkComments(node, expr.Source)
		}
	}
}

// checkFilters looks at the filters that a step and its rows give to the local jq tool.
func (p *parser) checkFilters(step *yaml.Node) {
	if args := memberOf(resolved(step), "args"); args != nil {
		if filter := memberOf(resolved(args), "filter"); filter != nil {
			p.checkComments(resolved(filter), resolved(filter).Value)
		}
	}
	if cases := memberOf(resolved(step), "cases"); cases != nil {
		for _, row := range resolved(cases).Content {
			p.checkFilters(row)
		}
	}
}

// fromHash returns a scalar as it is written, from the # that has so many before it.
func (s source) fromHash(node *yaml.Node, earlier int) string {
	start, end := s.content(node), s.end(node)
	if isTextBlock(node) {
		start = s.nextLine(start) // its first line may have a comment of YAML's
	}
	parts := strings.SplitN(s.text[start:end], "#", earlier+2)
	if len(parts) < earlier+2 {
		return "" // it is written as an escape
	}
	rest := "#" + parts[earlier+1]
	if node.Style&yaml.DoubleQuotedStyle != 0 { // an escaped line break is no word
		return strings.NewReplacer("\\\n", "\n", "\\\r\n", "\n", `\t`, " ").Replace(rest)
	}
	return rest
}

// swallowed returns the first written line that a comment reaches, and that is no comment itself.
func swallowed(comment, written string) string {
	words := len(strings.Fields(comment))
	for line := range strings.Lines(written) {
		if line = strings.TrimSpace(line); words > 0 && line != "" && line[0] != '#' {
			return line
		}
		words -= len(strings.Fields(line))
	}
	return ""
}
