package registry

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"patchbay/backend/xslices"
)

// reserved has JavaScript's own words, and members that every object has or
// that change how one behaves: with a `then`, awaiting it would call a tool.
var reserved = strings.Fields(`arguments await break case catch class const constructor continue debugger default delete do else enum
	eval export extends false finally for function hasOwnProperty if implements import in instanceof interface isPrototypeOf let new null
	package private propertyIsEnumerable protected prototype public return static super switch then this throw toLocaleString toString
	true try typeof valueOf var void while with yield`)

// Identifier turns any name into a valid one in lower camel case.
func Identifier(name string) string {
	var identifier strings.Builder
	for _, word := range split(strings.Map(identifierRune, name)) {
		runes := []rune(strings.ToLower(word))
		if identifier.Len() > 0 {
			runes[0] = unicode.ToUpper(runes[0])
		}
		identifier.WriteString(string(runes))
	}
	text := cmp.Or(identifier.String(), "tool")
	if !unicode.IsLetter([]rune(text)[0]) {
		return "_" + text
	}
	if slices.Contains(reserved, text) {
		return text + "_"
	}
	return text
}

// identifierRune blanks the letters that a compiler may not take.
func identifierRune(r rune) rune {
	if r > 0xFFFF || unicode.In(r, unicode.Pattern_Syntax, unicode.Me) {
		return ' '
	}
	return r
}

// Methods maps each method of a namespace to the server's own name for it. It
// keeps those of tools that are gone, so that no other tool ever takes one.
type Methods map[string]string

// Function is a tool under a name that code can use.
type Function struct {
	*Definition
	Namespace, Method string
}

// FullName is <namespace>.<method>.
func (f Function) FullName() string { return f.Namespace + "." + f.Method }

// Name gives every definition a method, whatever their order, and returns them
// sorted by it. One that was given before stays; a newcomer takes the suffix.
func Name(namespace string, definitions []*Definition, given Methods) ([]Function, Methods) {
	functions := xslices.Map(definitions, func(d *Definition) Function { return Function{Definition: d, Namespace: namespace} })
	slices.SortFunc(functions, func(a, b Function) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Raw, b.Raw)) })
	methods, earlier := Methods{}, map[string][]string{}
	for _, method := range slices.Sorted(maps.Keys(given)) {
		if ValidMethod(method) {
			methods[method], earlier[given[method]] = given[method], append(earlier[given[method]], method)
		}
	}
	wanted := make([]string, len(functions))
	for i := range functions {
		if own := earlier[functions[i].Name]; len(own) > 0 {
			functions[i].Method, earlier[functions[i].Name] = own[0], own[1:]
		}
		wanted[i] = Identifier(functions[i].Name)
	}
	claim := func(i int, method string) {
		if _, taken := methods[method]; !taken && functions[i].Method == "" {
			functions[i].Method, methods[method] = method, functions[i].Name
		}
	}
	// First those already spelled so, then the rest, and only then suffixes.
	for i := range functions {
		if wanted[i] == functions[i].Name {
			claim(i, wanted[i])
		}
	}
	for i := range functions {
		claim(i, wanted[i])
	}
	suffixes := map[string]int{}
	for i := range functions {
		for functions[i].Method == "" {
			suffixes[wanted[i]] = max(suffixes[wanted[i]], 1) + 1
			claim(i, wanted[i]+strconv.Itoa(suffixes[wanted[i]]))
		}
	}
	slices.SortFunc(functions, func(a, b Function) int { return cmp.Compare(a.Method, b.Method) })
	return functions, methods
}

// ValidMethod reports whether code can use a name as it is.
func ValidMethod(name string) bool {
	for i, r := range name {
		if r != '_' && (identifierRune(r) == ' ' || !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r) && !unicode.IsMark(r))) {
			return false
		}
	}
	return name != "" && !strings.HasPrefix(name, "__") && !slices.Contains(reserved, name)
}
