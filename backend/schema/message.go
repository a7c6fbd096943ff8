package schema

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// message words a failure to be read under its field. It never repeats the
// value, which may be a password.
func message(failure jsonschema.ErrorKind) string {
	switch k := failure.(type) {
	case *kind.Type, *kind.Enum, *kind.Const:
		return "Must be " + either(wantedValues(k))
	case *kind.Format:
		return "Must be a valid " + k.Want
	case *kind.Pattern:
		return fmt.Sprintf("Must match %.200s", k.Want)
	case *kind.Minimum:
		return "Must be at least " + decimal(k.Want)
	case *kind.Maximum:
		return "Must be at most " + decimal(k.Want)
	case *kind.ExclusiveMinimum:
		return "Must be more than " + decimal(k.Want)
	case *kind.ExclusiveMaximum:
		return "Must be less than " + decimal(k.Want)
	case *kind.MultipleOf:
		return "Must be a multiple of " + decimal(k.Want)
	case *kind.MinLength:
		if k.Want == 1 {
			return "Must not be empty"
		}
		return "Must have at least " + count(k.Want, "character")
	case *kind.MaxLength:
		return "Must have at most " + count(k.Want, "character")
	case *kind.MinItems:
		return "Must have at least " + count(k.Want, "item")
	case *kind.MaxItems:
		return "Must have at most " + count(k.Want, "item")
	case *kind.MinProperties:
		return "Must have at least " + count(k.Want, "field")
	case *kind.MaxProperties:
		return "Must have at most " + count(k.Want, "field")
	case *kind.AdditionalItems:
		return "Has " + count(k.Count, "item") + " too many"
	case *kind.UniqueItems:
		return fmt.Sprintf("Items %d and %d must differ", k.Duplicates[0]+1, k.Duplicates[1]+1)
	case *kind.PropertyNames:
		return fmt.Sprintf("The key %.60q is not allowed", k.Property)
	case *kind.OneOf:
		return "Must match only one of the alternatives"
	case *kind.FalseSchema, *kind.Not:
		return "Not allowed here"
	case *kind.RefCycle:
		return notChecked + "the schema refers to itself in a loop"
	default:
		return fmt.Sprintf("Breaks the schema's %q rule", strings.Join(k.KeywordPath(), "/"))
	}
}

func decimal(number *big.Rat) string {
	digits, _ := number.FloatPrec()
	return fmt.Sprintf("%.60s", number.FloatString(digits))
}

func count(n int, noun string) string {
	return fmt.Sprintf("%d %s", n, english.PluralWord(n, noun, ""))
}

func withArticle(typeName string) string {
	switch Kind(typeName) {
	case Null:
		return typeName
	case Integer, Array, Object:
		return "an " + typeName
	default:
		return "a " + typeName
	}
}

// either joins choices as "a, b or c", cutting a long list short.
func either(choices []string) string {
	const most = 6
	switch {
	case len(choices) == 0:
		return "absent"
	case len(choices) > most:
		return fmt.Sprintf("%s or one of %d more", strings.Join(choices[:most-1], ", "), len(choices)-most+1)
	}
	return english.WordSeries(choices, "or")
}
