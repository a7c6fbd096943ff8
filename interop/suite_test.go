//go:build interop

package interop_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"patchbay/backend/check"
	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/inspect"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/schema"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// expectations run in this order on one connection, so that check has seen the frames of all the others.
var expectations = []struct {
	name string
	hold func(connection)
}{
	{"fields", connection.fields},
	{"union", connection.union},
	{"recursion", connection.recursion},
	{"library types", connection.libraryTypes},
	{"elicitation", connection.elicitation},
	{"sampling", connection.sampling},
	{"cancellation", connection.cancellation},
	{"progress", connection.progress}, // later, since it ends in a cancellation too
	{"check", connection.check},
}

func TestSDKs(t *testing.T) {
	for _, sdk := range sdks {
		t.Run(sdk.name, func(t *testing.T) {
			needs(t, sdk.language)
			sdk.meets(t, config.Server{Name: "s", Transport: config.Stdio, Command: sdk.command[0], Args: sdk.command[1:]})
			served := listening(t, t.TempDir(), append(sdk.command, "http")...)
			sdk.meets(t, served)
			// On stdio each revision would cost a process.
			t.Run("revisions", func(t *testing.T) { sdk.speaksItsRevisions(t, served) })
		})
	}
}

func (s sdk) meets(t *testing.T, server config.Server) {
	for i, revision := range s.revisions {
		if i > 0 {
			server.Protocol = revision
		}
		t.Run(string(server.Transport)+"/"+revision, func(t *testing.T) {
			b := Open(t).Add(server)
			Check(t, b.Pool.Connect(t.Context(), b.Ref("s")))
			Equal(t, b.Pool.State(b.Ref("s")).LastProtocol, revision)
			for _, expectation := range expectations {
				t.Run(expectation.name, func(t *testing.T) {
					if why := s.cannot[expectation.name]; why != "" {
						t.Skipf("%s cannot: %s", s.name, why)
					}
					own := *b
					own.T = t
					expectation.hold(connection{&own, s})
				})
			}
			if t.Failed() {
				t.Log(b.Log("s"))
			}
		})
	}
}

func (s sdk) speaksItsRevisions(t *testing.T, server config.Server) {
	b := Open(t).Add(server)
	findings := Must(b.Inspect.Check(t.Context(), b.Ref("s"), inspect.CheckOptions{Connect: true, Revisions: true}))(t)
	rules := map[string]string{}
	for _, finding := range findings {
		rules[finding.Subject] = finding.Rule
	}
	for _, revision := range wire.Revisions {
		want := "revision-spoken"
		if slices.Contains(s.unspoken, revision) {
			want = "revision-not-spoken"
		}
		Equal(t, rules[revision], want)
	}
}

// connection has the SDK's server as "s".
type connection struct {
	*Bench
	sdk sdk
}

func (c connection) inputOf(tool string) []byte {
	return []byte(Must(c.Pool.List(c.T.Context(), c.Ref("s"), registry.Tool))(c.T).Find(tool).InputSchema)
}

// fill holds a tool's form to an outline, and calls the tool with the values of Fill example.
func (c connection) fill(tool, form string) (example gjson.Result, result pool.Result) {
	c.T.Helper()
	input := c.inputOf(tool)
	Equal(c.T, outline(schema.Resolve(input), 0), cmp.Or(c.sdk.forms[tool], form))
	example = gjson.ParseBytes(schema.Example(input))
	return example, c.Call("s", tool, example.Raw)
}

const orderForm = `{extras: {*: number}, note?: string|null, quantity: integer, size: "large"|"small", ` +
	`sku: string, tags: [string], to: {city: string, floor?: integer|null}}`

func (c connection) fields() {
	example, result := c.fill("order", orderForm)
	Equal(c.T, result.Outcome, wire.OK)
	Equal(c.T, result.Reply.Value.Get("structuredContent.[sku,quantity]").Raw, example.Get("[sku,quantity]").Raw)
	Equal(c.T, len(Must(c.Inspect.ResultProblems(result.ID))(c.T).Schema), 0)
}

func (c connection) union() {
	example, result := c.fill("pay", `{by: {expires: date, kind: "card"}|{code: string, kind: "voucher"}}`)
	Equal(c.T, TextOf(c.T, result), example.Get("by.kind").Str)
}

func (c connection) recursion() {
	example, result := c.fill("shelve", `{category: {children: [...], name: string}}`)
	Equal(c.T, TextOf(c.T, result), example.Get("category.name").Str)
}

// libraryTypes has no common form: each server takes the times, ids, addresses and containers of its own language.
func (c connection) libraryTypes() {
	input := c.inputOf("parse")
	for _, node := range schema.Resolve(input).Nodes {
		Equal(c.T, node.Note, "")
	}
	Equal(c.T, c.Text("s", "parse", string(schema.Example(input))), "parsed")
}

// answer calls a tool that asks, and returns the question and the tool's reply to the answer.
func (c connection) answer(tool string, answer pool.Answer) (pool.Question, string) {
	c.T.Helper()
	running := c.Start("s", tool, "")
	question := c.Question()
	Equal(c.T, question.CallID, running.ID)
	Check(c.T, c.Pool.Questions.Answer(question.ID, answer))
	return question, TextOf(c.T, Must(running.Wait())(c.T))
}

func (c connection) elicitation() {
	question, reply := c.answer("sign", pool.Answer{Action: pool.Accept, Content: `{"name":"Åsa","copies":3}`})
	Equal(c.T, question.Message(), "Who signs?")
	Equal(c.T, outline(schema.Resolve(question.Schema()), 0), "{copies?: integer = 2, name: string}")
	Equal(c.T, reply, "Åsa 3")
	for _, action := range []pool.Action{pool.Decline, pool.Cancel} {
		_, reply = c.answer("sign", pool.Answer{Action: action})
		Equal(c.T, reply, string(action))
	}
}

func (c connection) sampling() {
	question, reply := c.answer("draft", pool.Answer{Action: pool.Accept, Text: "Sencha"})
	Equal(c.T, question.Kind, pool.SamplingQuestion)
	Contains(c.T, question.Params.Raw, "Name a tea.")
	Equal(c.T, reply, "Sencha")
}

func (c connection) progress() {
	held := c.Hold("s")
	Equal(c.T, *Must(c.Pool.Call(held.ID))(c.T).Progress, wire.Progress{Progress: 1, Total: 2, Message: "holding"})
	Check(c.T, c.Pool.Cancel(held.ID))
	Equal(c.T, Must(held.Wait())(c.T).Outcome, wire.Cancelled)
}

func (c connection) cancellation() {
	before := c.Text("s", "cancelled", "")
	Check(c.T, c.Pool.Cancel(c.Hold("s").ID))
	Eventually(c.T, "the server has stopped the call", func() bool { return c.Text("s", "cancelled", "") != before })
}

// commonFinding is what every server earns by leaving its arguments undescribed.
const commonFinding = "undescribed-argument"

func (c connection) check() {
	findings := Must(c.Inspect.Check(c.T.Context(), c.Ref("s"), inspect.CheckOptions{Connect: true}))(c.T)
	rules := xslices.Map(findings, func(finding check.Finding) string { return finding.Rule })
	if want := append([]string{commonFinding}, c.sdk.findings...); !slices.Equal(rules, want) {
		c.T.Fatalf("want %v, got %+v", want, findings)
	}
}
