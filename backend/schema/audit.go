package schema

import (
	"bytes"
	"errors"
	"net/url"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// Audit is what is wrong with a schema itself. Each Problem points into the schema.
type Audit struct {
	Parts   []*Part // the root first; none if that is no object
	Invalid []Problem
	// OlderDraft is set when the schema names no dialect, and would be valid in one before 2020-12.
	OlderDraft     bool
	UnknownDialect string    // its $schema, when that is no standard draft
	Dangling       []Problem // Message is the $ref, here and in External
	External       []Problem
	BrokenSamples  []Problem // defaults and examples that break their own schema
	TooComplex     bool      // so its keywords were not all checked
}

const (
	draft2020 = "json-schema.org/draft/2020-12/schema"
	draft7    = "json-schema.org/draft-07/schema"
	draft4    = "json-schema.org/draft-04/schema"
)

var metaschemas = map[string]func() *jsonschema.Schema{
	draft2020:                              metaschema(jsonschema.Draft2020),
	"json-schema.org/draft/2019-09/schema": metaschema(jsonschema.Draft2019),
	draft7:                                 metaschema(jsonschema.Draft7),
	"json-schema.org/draft-06/schema":      metaschema(jsonschema.Draft6),
	draft4:                                 metaschema(jsonschema.Draft4),
}

func metaschema(draft *jsonschema.Draft) func() *jsonschema.Schema {
	return sync.OnceValue(func() *jsonschema.Schema {
		compiler := jsonschema.NewCompiler()
		compiler.UseRegexpEngine(compilePattern)
		return compiler.MustCompile(draft.String()) // the library embeds it
	})
}

// Inspect audits a schema against its own dialect. Nothing is fetched.
func Inspect(raw []byte) (audit Audit) {
	root, err := parse(raw)
	if err != nil || !root.is('{') {
		return Audit{TooComplex: errors.Is(err, errTooDeep)}
	}
	if audit.TooComplex = !(&Part{v: root}).collect(&audit.Parts, 0); !audit.TooComplex {
		audit.checkKeywords(raw, root.get("$schema").str())
	}
	references := sync.OnceValue(func() *index { return newIndex(root) })
	for _, part := range audit.Parts {
		if problem := patternProblem(part.Text("pattern")); problem != "" {
			audit.Invalid = append(audit.Invalid, Problem{Pointer: part.Pointer() + "/pattern", Message: "Not a regular expression: " + problem})
			audit.OlderDraft = false
		}
		if ref := part.v.get("$ref"); ref.is('"') {
			audit.checkRef(references(), part, ref)
		}
	}
	if !audit.TooComplex {
		audit.BrokenSamples = brokenSamples(raw, audit.Parts)
	}
	return audit
}

func (a *Audit) checkKeywords(raw []byte, declared string) {
	// The library panics on numbers that math/big refuses.
	defer func() { a.TooComplex = recover() != nil }()
	dialect := draft2020
	if declared != "" {
		_, dialect, _ = strings.Cut(strings.TrimSuffix(declared, "#"), "://")
	}
	if metaschemas[dialect] == nil {
		a.UnknownDialect = declared
		return
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(raw))
	if err != nil {
		return
	}
	if failure, invalid := errors.AsType[*jsonschema.ValidationError](metaschemas[dialect]().Validate(document)); invalid {
		a.Invalid = ordered(explain(failure))
		a.OlderDraft = declared == "" && (metaschemas[draft7]().Validate(document) == nil || metaschemas[draft4]().Validate(document) == nil)
	}
}

func (a *Audit) checkRef(references *index, part *Part, ref *value) {
	target, _, outside := references.lookUp(ref)
	if target != nil {
		return
	}
	problem := Problem{Pointer: part.Pointer(), Message: ref.text}
	switch address, err := url.Parse(ref.text); {
	case !outside || err != nil || !address.IsAbs() && references.around[ref] == references.top:
		a.Dangling = append(a.Dangling, problem)
	case address.Host != "json-schema.org": // every validator has the drafts
		a.External = append(a.External, problem)
	}
}

// patternProblem reports only what is wrong in ECMAScript too, which has more syntax than Go.
func patternProblem(pattern string) string {
	if pattern == "" || strings.Contains(pattern, "[]") || strings.Contains(pattern, "[^]") {
		return ""
	}
	_, err := syntax.Parse(pattern, syntax.Perl)
	everywhere := []syntax.ErrorCode{
		syntax.ErrMissingParen, syntax.ErrUnexpectedParen, syntax.ErrMissingBracket, syntax.ErrTrailingBackslash, syntax.ErrMissingRepeatArgument,
	}
	if failure, failed := errors.AsType[*syntax.Error](err); failed && slices.Contains(everywhere, failure.Code) {
		return string(failure.Code)
	}
	return ""
}
