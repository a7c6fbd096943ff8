package schema

import (
	"bytes"
	"cmp"
	"errors"
	"regexp"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

const (
	schemaURL = "patchbay:///schema"

	// The library cannot be cancelled, compiles in quadratic time and, through
	// references, validates in exponential time. These keep it to about a second.
	maxCheckedSchemas = 8000
	maxCheckedNesting = 128
	baseSteps         = 50_000
	stepsPerByte      = 4
)

var errTooComplex = errors.New("the schema is too complex")

type compiled struct {
	root       *jsonschema.Schema
	subschemas []*jsonschema.Schema
}

func compile(raw []byte) (*compiled, error) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(raw))
	if err != nil {
		return nil, errors.New("the schema is not valid JSON")
	}
	if weigh(document, 0) > maxCheckedSchemas {
		return nil, errTooComplex
	}
	var first error
	// Servers often write an older draft without saying so.
	for _, draft := range []*jsonschema.Draft{jsonschema.Draft2020, jsonschema.Draft7, jsonschema.Draft4} {
		c, err := compileAs(draft, document)
		if err == nil {
			return c, nil
		}
		first = cmp.Or(first, err)
	}
	return nil, explainSchema(first)
}

// weigh counts the values in a document that could be schemas; too deep a one is overweight.
func weigh(document any, depth int) int {
	if depth > maxCheckedNesting {
		return maxCheckedSchemas + 1
	}
	weight := 0
	switch document := document.(type) {
	case bool:
		weight++
	case map[string]any:
		weight++
		for _, child := range document {
			weight += weigh(child, depth+1)
		}
	case []any:
		for _, child := range document {
			weight += weigh(child, depth+1)
		}
	}
	return weight
}

func compileAs(draft *jsonschema.Draft, document any) (*compiled, error) {
	c := &compiled{}
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(draft)
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // the default one reads files
	compiler.UseRegexpEngine(compilePattern)
	compiler.AssertFormat()
	compiler.AssertVocabs()
	compiler.RegisterVocabulary(&jsonschema.Vocabulary{URL: schemaURL + "/vocabulary", Compile: c.visit})
	if err := compiler.AddResource(schemaURL, document); err != nil {
		return nil, err
	}
	var err error
	c.root, err = compiler.Compile(schemaURL)
	return c, err
}

// visit collects each subschema as it is compiled, and honours OpenAPI's "nullable".
func (c *compiled) visit(ctx *jsonschema.CompilerContext, keywords map[string]any) (jsonschema.SchemaExt, error) {
	schema := ctx.Enqueue(nil)
	c.subschemas = append(c.subschemas, schema)
	if keywords["nullable"] == true && schema.Types != nil {
		schema.Types.Add("null")
	}
	return nil, nil
}

func (c *compiled) validate(instance any, size int) error {
	exhausted := c.meter(size)
	err := c.root.Validate(instance)
	if exhausted() {
		return errTooComplex
	}
	return err
}

// meter bounds the work on instances of a size through "format", the one hook that
// runs before a subschema descends into others. Once that is exhausted, every value fails.
func (c *compiled) meter(size int) (exhausted func() bool) {
	steps := baseSteps + stepsPerByte*size
	for _, schema := range c.subschemas {
		format := jsonschema.Format{Validate: func(any) error { return nil }}
		if schema.Format != nil && schema.Format.Name != "regex" {
			format = *schema.Format
		}
		schema.Format = &jsonschema.Format{Name: format.Name, Validate: func(v any) error {
			if steps--; steps < 0 {
				return errTooComplex
			}
			return format.Validate(v)
		}}
	}
	return func() bool { return steps < 0 }
}

// compilePattern lets everything match a pattern that Go cannot read, such as
// one with a lookahead, so that the rest of the schema is still checked.
func compilePattern(pattern string) (jsonschema.Regexp, error) {
	if compiled, err := regexp.Compile(pattern); err == nil {
		return compiled, nil
	}
	return regexp.MustCompile(""), nil
}
