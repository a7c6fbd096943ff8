package flow

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

const defaultRetries = 10

// stepKeys is also the order in which an edit adds them.
var stepKeys = []string{
	"id", "server", "tool", "resource", "prompt", "method", "ask", "writtenBy", "if", "each", "always", "timeout", "args",
	"system", "tools", "allow", "firstChoice", "turns", "trials", "pass", "answers", "until", "retries", "outcome", "ignore", "expect", "capture", "cases",
}

func (p *parser) step(node *yaml.Node) *Step {
	step := &Step{Line: node.Line, Outcome: wire.OK, Retries: defaultRetries}
	written := map[string]*yaml.Node{}
	before := len(p.problems)
	if p.inEval = asksModel(node); p.inEval {
		step.Action, step.Name = askAction, &Template{JSON: `""`}
	}
	p.members(node, "a step", stepKeys, func(key string, value *yaml.Node) {
		written[key] = value
		p.stepKey(step, key, value)
	})
	if step.Action == "" && len(p.problems) == before {
		p.fail(node, "a step needs a tool, a resource, a prompt or a method, or an ask")
	}
	if step.Server == LocalServer {
		p.checkFilters(node)
	}
	step.Settings = settingTexts(written)
	if cases := written["cases"]; cases != nil { // last, since a row is checked against the rest
		step.Cases = p.cases(step, cases)
	}
	if retries := written["retries"]; retries != nil && step.Until == nil && !p.inEval {
		p.fail(retries, "retries goes with until")
	}
	if p.inEval && len(p.problems) == before {
		p.checkEval(step)
	}
	if p.inEval {
		p.earlier = xslices.Unique(slices.Concat(p.earlier, evalFields))
	}
	return step
}

// stepKey reads one key of a step, or of one of its rows.
func (p *parser) stepKey(step *Step, key string, value *yaml.Node) {
	if !p.suits(key, value) {
		return
	}
	var err error
	switch key {
	case "id":
		step.ID, step.isNamed = p.text(value, key), true
	case "server":
		step.Server = p.text(value, key)
	case "tool", "resource", "prompt", "method":
		if p.text(value, key); step.Action != "" {
			p.fail(value, "a step has only one of tool, resource, prompt and method")
		}
		if key == "resource" {
			p.checkWhole(value)
		}
		step.Action, step.Name = Action(key), p.template(value)
	case "args":
		if value.Tag != "!!null" {
			p.checkWhole(value)
			step.Args = p.template(value)
		}
	case "answers":
		step.AnswersJSON = asJSON(value)
		for _, answer := range p.items(value, key) {
			step.Answers = append(step.Answers, p.answer(answer))
		}
	case "expect":
		for _, expectation := range p.items(value, key) {
			step.Expect = append(step.Expect, *p.callExpr(expectation, "an expectation"))
		}
	case "capture":
		p.members(value, key, nil, func(name string, value *yaml.Node) {
			p.variable(name, value)
			step.Captures = append(step.Captures, Capture{name, *p.callExpr(value, "a capture")})
		})
	case "outcome":
		if step.Outcome = wire.Outcome(value.Value); !slices.Contains([]wire.Outcome{wire.OK, wire.ToolError, wire.RPCError, AnyOutcome}, step.Outcome) {
			p.fail(value, "outcome is ok, toolError, rpcError or any")
		}
	case "ignore":
		step.Ignore = p.ignored(value)
	case "if":
		step.If = p.exprOn(value, key, "a call", p.earlier)
	case "each":
		step.Each = p.exprOn(value, key, "a call", p.earlier)
	case "until":
		step.Until = p.callExpr(value, key)
	case "retries":
		if step.Retries, err = strconv.Atoi(value.Value); err != nil || step.Retries < 0 {
			p.fail(value, "retries must be a whole number")
		}
	case "always":
		if step.Always = asJSON(value) == "true"; !step.Always && asJSON(value) != "false" {
			p.fail(value, "always is true or false")
		}
	case "timeout":
		if step.Timeout, err = time.ParseDuration(value.Value); err != nil || step.Timeout <= 0 {
			p.fail(value, "timeout needs a unit, as in 500ms or 30s")
		}
	default:
		p.evalKey(step, key, value)
	}
}

// callExpr is an expression about what the step itself has done.
func (p *parser) callExpr(node *yaml.Node, what string) *Expr {
	if !p.inEval {
		return p.exprOn(node, what, "a call", callFields)
	}
	p.checkCallFields(node, resolved(node).Value)
	return p.exprOn(node, what, "an eval", evalFields)
}

// exprOn is an expression about a subject. A field that it lacks would be
// null, so that `.status != "failed"` would always pass.
func (p *parser) exprOn(node *yaml.Node, what, subject string, fields []string) *Expr {
	expr := p.expr(node, what)
	if expr.Expression == nil {
		return expr
	}
	for _, field := range expr.Fields {
		if !slices.Contains(fields, field) {
			p.fail(node, "%s has no .%s, only .%s", subject, field, strings.Join(fields, ", ."))
			break
		}
	}
	return expr
}

func (p *parser) answer(node *yaml.Node) (answer Answer) {
	before := len(p.problems)
	p.members(node, "an answer", []string{"when", "accept", "decline", "cancel", "reply"}, func(key string, value *yaml.Node) {
		switch {
		case key == "when":
			answer.When = p.expr(value, key)
		case answer.Action != "" || key != "reply" && asJSON(value) == "false":
			p.fail(value, "an answer does exactly one of accept, decline, cancel and reply")
		default:
			if key == "accept" || key == "reply" {
				p.checkWhole(value)
			}
			answer.Action, answer.Value = key, p.template(value)
			if err := checkAnswer(key, answer.Value.JSON); err != nil && !isEmpty(value) && len(answer.Value.holes) == 0 {
				p.fail(value, "%v", err)
			}
		}
	})
	if answer.Action == "" && len(p.problems) == before {
		p.fail(node, "an answer needs accept, decline, cancel or reply")
	}
	return answer
}
