package check

import (
	"strings"

	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

var (
	// What SDKs and catch-all handlers put before an exception's own words.
	wrapper = wire.Pattern(`^(?i:\s*(MCP error -?\d+|Error (executing|calling|rendering|reading|creating|running|processing|in)\b[^\n]*?|(Tool )?(execution|call)[^:\n]* failed|` +
		`(an? )?(internal|unexpected|unhandled)?( server)? ?(error|exception)( occurred)?|failed)(: +|:?$))`)

	// No author writes these to a caller, wherever in a message they stand.
	programmingError = wire.Pattern(strings.Join([]string{
		// JavaScript
		`Cannot (read|set) propert(y|ies) `, `Cannot destructure property`, `Cannot convert (undefined|null|a BigInt|object) `, `Cannot use 'in' operator`,
		`[\w)\]] is not (a function|iterable|a constructor)\b`, `^[\w$]+ is not defined$`, `Maximum call stack size`, `Reduce of empty array`, `Invalid (array|string) length`,
		`Invalid count value`, `Converting circular structure`, `serialize a BigInt`, `Assignment to constant variable`, `argument must be (of type|between \d)`, `ERR_[A-Z]+_[A-Z_]+`,
		`\b(TypeError|ReferenceError|RangeError|URIError|SyntaxError)\b`,
		// Python
		`'\w+' object (has no attribute|is not (subscriptable|iterable|callable|a mapping|reversible)|cannot be interpreted|does not support)`, `object of type '\w+' has no len`,
		`(list|tuple|string|assignment) index out of range`, `pop from empty list`, `(division|modulo) by zero$`, `unsupported operand type`, `not supported between instances of`,
		`can only concatenate`, `can't (multiply sequence|compare offset-naive|subtract offset-naive)`, `unhashable type`, `values to unpack`, `cannot unpack non-iterable`, `indices must be integers`,
		`missing \d+ required (positional|keyword)`, `got an unexpected keyword argument`, `takes \d+ positional argument`, `is not JSON serializable`, `maximum recursion depth`,
		`name '\w+' is not defined`, `referenced before assignment`, `cannot access local variable`, `(arg is an empty sequence|iterable argument is empty)`, `argument of type '\w+' is not iterable`,
		`codec can't (en|de)code`, `too large to convert`, `expected str instance`, `unsupported format string`, `Unknown format code`, `must be (str|real number|a string[\w ,-]*), not '?\w+`, `not in list$`,
		`\b(KeyError|IndexError|AttributeError|ZeroDivisionError|NameError|UnboundLocalError|OverflowError|RecursionError|AssertionError|StopIteration|ValueError|UnicodeError)\b`, `<class '`,
		// Go, Rust, Java and .NET
		`runtime error: `, `\bpanic(ked at|: | recovered)`, `interface conversion: `, `called .\w+::unwrap\(\)`, `\bjava\.[a-z.]+\.\w+(Exception|Error)`, `Object reference not set`, `\bSystem\.\w+Exception`,
	}, "|"))

	databaseError = wire.Pattern(`SQLITE_[A-Z]+|sqlite3\.\w+|near "[^\n]*": syntax error|unrecognized token: |no such (column|table): |constraint failed|datatype mismatch|fts5: |` +
		`Error binding parameter|Incorrect number of bindings|unterminated (quoted )?string|syntax error at or near|violates \w+(-null| key)? constraint|invalid input syntax for|` +
		`You have an error in your SQL|\b(Parser|Binder|Catalog|Conversion) Error: |\bORA-\d{5}|psycopg\d?\.|sqlalchemy\.|E11000 duplicate|PrismaClient|\bER_[A-Z_]{6,}`)

	// A library's complaint. It is raw only as the whole message: after the author's own words it is a refusal's detail.
	libraryError = wire.Pattern(`^(` + strings.Join([]string{
		`'([^'\\]|\\.)*'$`, `"([^"\\]|\\.)*"$`, `(-?[\d.]+|None)$`, // the key of Python's KeyError
		`invalid literal for int`, `could not convert string to float`, `time data ['"]`, `Invalid isoformat string`, `unconverted data remains`, `day (\d+ )?(is out of|must be in) range`,
		`(month|hour|minute|second) must be in \d`, `year (-?\d+ is out of range|must be in )`, `date value out of range`, `math (domain|range) error`, `expected a (nonnegative|positive) input`, `Expecting (value|property name|',')`,
		`Extra data: line`, `Incorrect padding`, `Invalid base64-encoded`, `range\(\) arg 3`, `slice step cannot be zero`, `empty (range|separator)`, `Sample larger than population`, `cannot convert float`, `\w+ requires at least \w+ data point`,
		`no median for empty`, `substring not found`, `list\.remove`, `badly formed hexadecimal`, `embedded null`, `Exceeds the limit \(\d+`, `\(34, `, `Python int too large`, `days=\d+; must`,
		`Invalid time value`, `URI malformed`, `Unexpected (token|end of JSON)`, `Expected [^\n]* in JSON at`, `Invalid URL$`, `Cannot convert [^\n]* to a BigInt`, `The number [\d.]+ cannot be converted`,
		`Incorrect locale information`, `Invalid character$`, `strconv\.\w+: `, `parsing time "`, `json: cannot unmarshal`,
	}, "|") + `)`)

	patternError = wire.Pattern(`^(Invalid regular expression|nothing to repeat|multiple repeat|missing \), unterminated|unterminated character set|unbalanced parenthesis|bad (escape|character range)|error parsing regexp)`)

	// These go by an argument's name, since a description may have such a word in any sense.
	takesCode  = wire.Pattern(`(?i)"(\w+_)?(expr|expression|formula|equation|script|source_?code|jq|jsonpath)"\s*:\s*\{`)
	takesQuery = wire.Pattern(`(?i)"(\w+_)?(sql|query|statement|where)"\s*:\s*\{`)

	aboutSQL     = wire.Pattern(`(?i)sql|duckdb|\bselect (query|statement)|\bwhere clause`)
	aboutPattern = wire.Pattern(`(?i)regex|regular expression`)
	parses       = wire.Pattern(`(?i)pars|valid|code|lint`)
	// An SDK's refusal of an argument may name a class.
	argumentRefused = wire.Pattern(`(?i)could not convert argument|validation errors? for`)
)

// unwrapped returns an error's own words.
func unwrapped(message string) string {
	for message = strings.TrimSpace(message); ; {
		at := wrapper().FindStringIndex(message)
		if at == nil || at[1] == 0 {
			return message
		}
		message = message[at[1]:]
	}
}

// rawErrorIn says what kind of error has got out unhandled, or "". A tool that runs its caller's
// SQL, pattern or expression, or parses its text, is right to pass on what is wrong with that, so definition has a say.
func rawErrorIn(words string, definition *registry.Definition) string {
	isOwnFault := strings.Contains(words, "'NoneType'") || strings.Contains(words, "Cannot read propert")
	switch {
	case argumentRefused().MatchString(words), takesCode().MatchString(definition.InputSchema) && !isOwnFault:
		return ""
	case programmingError().MatchString(words), libraryError().MatchString(words) && !parses().MatchString(definition.Name):
		return "A raw exception"
	case databaseError().MatchString(words) && (!takesQuery().MatchString(definition.InputSchema) || !aboutSQL().MatchString(definition.Raw)):
		return "A raw database error"
	case patternError().MatchString(words) && !aboutPattern().MatchString(definition.Raw):
		return "Text is taken for a regular expression"
	}
	return ""
}
