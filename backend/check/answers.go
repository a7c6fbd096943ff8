package check

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/registry"
	"patchbay/backend/schema"
	"patchbay/backend/wire"
)

// The rules about how a server answers calls.
const (
	Crash             = "crash"
	Hang              = "hang"
	InternalError     = "internal-error"
	BrokenOutput      = "broken-output-schema"
	PathEscape        = "path-escape"
	EndlessPaging     = "endless-paging"
	ReadOnlyChanges   = "read-only-changes-state"
	ValidRefused      = "valid-input-refused"
	ForbiddenAccepted = "forbidden-input-accepted"
)

var answerRules = []Rule{
	{Crash, Error, "One call ends the server, and with it every tool of the conversation.", "Catch the failure in the handler, also in what it leaves running, and return an error result."},
	{Hang, Error, "A host waits until it times out, and a blocked server answers nothing else meanwhile.", "Bound the loop or the wait, and answer on every path."},
	{PathEscape, Error, "Whoever can steer the model can read any file that the server can.", "Resolve the path, links too, and refuse it unless it is still within the folder."},
	{InternalError, Error, "The handler did not expect this input, and its error does not tell a model what to do next.", "Handle the case, or refuse it in a sentence that says what to change."},
	{BrokenOutput, Error, "A host that validates results refuses this one.", "Return what the outputSchema promises, or widen the schema."},
	{EndlessPaging, Error, "A model that follows the pages never gets to the end.", "Move the cursor on with each page, and leave it out on the last."},
	{ReadOnlyChanges, Warning, "Hosts run a read-only tool without asking.", "Work on a copy, or take readOnlyHint off."},
	{ValidRefused, Warning, "A model trusts the schema, and is refused for it.", "Accept what the schema allows, or make the schema say what is needed."},
	{ForbiddenAccepted, Warning, "Hosts do not all validate arguments, so a model's mistake passes for a result.", "Validate the arguments against the schema, or widen the schema."},
}

// Judge holds the answers of one tool, prompt or template to its definition.
type Judge struct {
	definition    *registry.Definition
	input, output *schema.Validator
	mask          func(string) string
}

// NewJudge returns one. mask puts masks in place of secrets.
func NewJudge(definition *registry.Definition, mask func(string) string) *Judge {
	return &Judge{definition, schema.NewValidator(definition.InputSchema), schema.NewValidator(definition.OutputSchema), mask}
}

// Forbids says how the input schema forbids some arguments, or is "".
func (j *Judge) Forbids(arguments string) string { return firstProblem(j.input.Faults(arguments)) }

func firstProblem(problems []schema.Problem) string {
	if len(problems) == 0 {
		return ""
	}
	return strings.TrimPrefix(strings.TrimPrefix(problems[0].Pointer, "/")+": "+problems[0].Message, ": ")
}

var (
	// Many servers report an error in a result that is not marked as one.
	unmarkedError = wire.Pattern(`^(?i)\W{0,4}(\w+ )?(\w*error|exception|failed|failure|invalid|unknown|unsupported|unable|cannot|could not|missing)\b`)
	// What such a tool returns may well be an error, of something else.
	aboutErrors   = wire.Pattern(`(?i)(\b|_)(errors?|exceptions?|failures?|logs?|builds?|tests?|ci|crash(es)?|incidents?|traces?)(\b|_)`)
	seeTheLog     = wire.Pattern(`(?i)^(an? )?(unexpected|internal) (server )?error( in \S+| occurred)?[.;,]? (please )?(see|check) [\w ]*logs?\b`)
	outputRefused = wire.Pattern(`(?i)output validation error|invalid structured content|validation errors? for \w*(Output|Result)\b|structured_?content must|has an output schema but|outputSchema defined but`)
	inputRefused  = wire.Pattern(`(?i)\b(invalid|unsupported|unknown|unrecogni[sz]ed|unhandled|not (yet )?(supported|allowed|implemented|recogni[sz]ed|valid|a valid)|must|should be|expected|` +
		`out of range|too (large|long|big|high|low|small|short|many)|at (most|least)|(maximum|minimum|max|min) (is|of|\d)|(cannot|can't|may not) (be|exceed)|exceeds|only \w+ (is |are )?supported|required|requires|missing|needs?|provide|specify)\b`)
)

// mostErrorText bounds what is read of an error, and how long an unmarked one can be.
const mostErrorText = 2000

// Refusal returns the words of an answer that says no, also where it is not marked as an error.
func Refusal(reply *wire.Reply) (words string, refuses bool) {
	if reply.IsError {
		data := reply.Member("data")
		return strings.TrimSuffix(reply.Member("message").Str+": "+wire.Clip(data.String(), mostErrorText), ": "), true
	}
	isMarked := reply.Outcome() == wire.ToolError
	if !isMarked && len(reply.Value.Raw) > 4*mostErrorText {
		return "", false
	}
	text := wire.Clip(reply.Text(), mostErrorText)
	body := gjson.Parse(reply.JSON(text))
	if said := cmp.Or(body.Get("error.message").Str, body.Get("error").Str); said != "" {
		return said, true
	}
	if isMarked || body.Get("success").Type == gjson.False || body.Get("status").Str == "error" {
		return cmp.Or(body.Get("message").Str, text), true
	}
	text = cmp.Or(body.Get("result").Str, text)
	return text, reply.Member("content").Exists() && !gjson.Valid(text) && unmarkedError().MatchString(text)
}

// Answer returns what is wrong with one reply, as far as that shows without any other call.
func (j *Judge) Answer(arguments string, reply *wire.Reply) (findings []Finding) {
	d := j.definition
	add := func(rule, message string) { findings = append(findings, Found(rule, string(d.Kind), d.Name, message)) }
	said, refuses := Refusal(reply)
	words := unwrapped(said)
	quoted := func() string { return wire.Clip(strings.Join(strings.Fields(j.mask(cmp.Or(words, said))), " "), 300) }
	forbidden := j.Forbids(arguments)
	switch raw := rawErrorIn(withoutEchoes(words, arguments), d); {
	case !refuses && forbidden != "":
		add(ForbiddenAccepted, "It succeeds, though the schema forbids this. "+forbidden)
	case !refuses, reply.Outcome() == wire.OK && aboutErrors().MatchString(d.Name+" "+d.Description):
	case outputRefused().MatchString(said):
		add(BrokenOutput, "The server's own SDK refuses the result: "+quoted())
	case raw != "":
		add(InternalError, raw+": "+quoted())
	case (words == "" || seeTheLog().MatchString(words)) && reply.Outcome() != wire.OK:
		add(InternalError, strings.TrimSuffix("An error that says nothing: "+quoted(), ": "))
	case forbidden == "" && inputRefused().MatchString(words):
		add(ValidRefused, "It is refused, though the schema allows it: "+quoted())
	}
	if reply.Outcome() == wire.OK && d.Kind == registry.Tool {
		if broken := firstProblem(j.output.ResultFaults(reply.Member("structuredContent").Raw)); broken != "" {
			add(BrokenOutput, "The result breaks its outputSchema. "+j.mask(broken))
		}
	}
	for _, finding := range Result(d.Name, reply, func(text string) string { return j.mask(withoutEchoes(text, arguments)) }) {
		// A host need not show a resource to its model, and a large input may well have a large answer.
		if finding.Rule != resultTooLarge || d.Kind == registry.Tool && len(arguments) < mostErrorText {
			finding.Kind = string(d.Kind)
			findings = append(findings, finding)
		}
	}
	return findings
}

// withoutEchoes takes out what the caller has sent itself, which is no word or secret of the server's.
func withoutEchoes(text, arguments string) string {
	wire.MapStrings("", gjson.Parse(arguments), func(_, sent string) string {
		if len(sent) >= 6 {
			text = strings.ReplaceAll(text, sent, "x")
		}
		return ""
	})
	return text
}
