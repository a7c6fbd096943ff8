package fuzz

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

func randomSchema(random *rand.Rand, depth int) string {
	leaves := []string{
		`{"type":"string"}`, `{"type":"string","minLength":2,"maxLength":5}`, `{"type":"string","format":"date"}`, `{"type":"string","pattern":"^[A-Z]{2}-\\d+$"}`,
		`{"type":"integer","minimum":-3,"exclusiveMaximum":9}`, `{"type":["number","null"],"maximum":0.5}`, `{"enum":["a","b",3]}`, `{"type":"boolean","default":true}`,
	}
	switch choice := random.IntN(len(leaves) + 4); {
	case depth == 0 || choice == len(leaves) && depth < 4:
		var members, required []string
		for _, name := range []string{"id", "a.b", "0", "é *"}[:1+random.IntN(4)] {
			if members = append(members, name, randomSchema(random, depth+1)); random.IntN(2) == 0 {
				required = append(required, wire.Quote(name))
			}
		}
		return wire.Object("type", `"object"`, "properties", wire.Object(members...), "required", wire.Array(required))
	case choice == len(leaves)+1 && depth < 4:
		return fmt.Sprintf(`{"type":"array","minItems":%d,"maxItems":3,"items":%s}`, random.IntN(3), randomSchema(random, depth+1))
	case choice == len(leaves)+2 && depth < 3:
		branch := func(tag string) string {
			return `{"type":"object","required":["tag","of"],"properties":{"tag":{"const":"` + tag + `"},"of":` + randomSchema(random, depth+2) + `}}`
		}
		return `{"oneOf":[` + branch("x") + `,` + branch("y") + `]}`
	default:
		return leaves[choice%len(leaves)]
	}
}

// Whatever the schema, each value that it names lands in its place and leaves the arguments valid, and a wrong type makes them invalid.
func TestEachDeclaredValueMakesValidArguments(t *testing.T) {
	random := rand.New(rand.NewPCG(21, 0))
	for range 120 {
		input := randomSchema(random, 0)
		target := newTarget(&registry.Definition{Kind: registry.Tool, InputSchema: input}, strings.Clone)
		for _, s := range target.slots {
			for _, value := range append(s.Declared, s.Sample) {
				arguments := target.arguments(edit{s, value})
				if fault := target.judge.Forbids(arguments); fault != "" || valueAt(arguments, s.Path).Raw != value {
					t.Fatalf("%s\n%s = %s gives %s: %s", input, s.Pointer(), value, arguments, fault)
				}
				for _, simpler := range smaller(gjson.Parse(arguments), true) {
					if !gjson.Valid(simpler) || len(simpler) >= len(arguments) {
						t.Fatalf("%s shrinks to %s", arguments, simpler)
					}
				}
			}
			if wrong := target.arguments(edit{s, s.Outside[len(s.Outside)-1]}); target.judge.Forbids(wrong) == "" {
				t.Fatalf("%s\nallows %s", input, wrong)
			}
		}
	}
}
