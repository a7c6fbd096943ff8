package pool

import (
	"maps"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/mask"
	"patchbay/backend/registry"
	"patchbay/backend/schema"
	"patchbay/backend/secret"
	"patchbay/backend/servers"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// Masks makes the maskers of one server, from its marks and its definitions.
type Masks struct {
	*mask.Server
	// Catalog gives the definitions that say which fields are passwords.
	Catalog func(registry.Kind) (*registry.List, error)

	pool *Pool
	ref  servers.Ref
}

// Masks returns those of a server, which need not exist any more.
func (p *Pool) Masks(ref servers.Ref) Masks {
	catalog := func(kind registry.Kind) (*registry.List, error) { return p.peer(ref).catalog(kind) }
	return Masks{Server: p.servers.Masks(ref), Catalog: catalog, pool: p, ref: ref}
}

// Explain returns an error of the server at a target as it may be shown and stored.
func (m Masks) Explain(err error, stage wire.Stage, target string) *wire.Failure {
	failure := wire.AsFailure(err, stage)
	failure.Target = target
	m.pool.servers.CatchUp()
	return failure.Masked(m.Log().Mask)
}

// forNewCall returns a masker for a request whose schema is not known yet.
func (m Masks) forNewCall(request Request, definition config.Server) *mask.Masker {
	marks := m.marksWith(definition)
	if uri := request.filledURI(); uri != "" { // it is stored at once
		m.pool.servers.CatchUp()
		templates, _ := m.Catalog(registry.Template) // without them, the other rules still hold
		return m.forFilled(uri, templates, marks)
	}
	_, subject := request.Subject()
	return m.Masker(marks(subject))
}

// Marks returns a function that gives the marks in force for each of the server's tools.
func (m Masks) Marks() func(tool string) store.Marks {
	return m.marksWith(m.pool.servers.Masked(m.ref))
}

func (m Masks) marksWith(definition config.Server) func(tool string) store.Marks {
	ofServer := servers.MarksOf(definition)
	byTool, _ := m.pool.data.Store.Secrets.Marks(m.ref.String()) // recording reports what is wrong with the store
	for tool, own := range byTool {
		byTool[tool] = maps.Clone(ofServer)
		maps.Copy(byTool[tool], own)
	}
	return func(tool string) store.Marks {
		if marks := byTool[tool]; marks != nil {
			return marks
		}
		return ofServer
	}
}

// ForRequests returns a function that gives a request a masker which knows the secrets
// that it declares. It reads the marks and the lists once, and is not safe for concurrent use.
func (m Masks) ForRequests() func(Request) *mask.Masker {
	marks, lists := m.Marks(), map[registry.Kind]*registry.List{}
	listOf := func(kind registry.Kind) *registry.List {
		if lists[kind] == nil {
			lists[kind], _ = m.Catalog(kind) // without it, no field is known for a password
		}
		return lists[kind]
	}
	return func(request Request) *mask.Masker {
		kind, name := request.Subject()
		schemaText := ""
		if definition := listOf(kind).Find(name); definition != nil {
			schemaText = definition.InputSchema
		}
		masker := m.Masker(marks(name))
		if uri := request.filledURI(); uri != "" {
			masker = m.forFilled(uri, listOf(registry.Template), marks)
		}
		declare(masker, request, schemaText)
		return masker
	}
}

var plainVariable = wire.Pattern(`\{(\w)`)

// forFilled returns the masker for a URI that was filled in elsewhere, as a host's always is.
// It has the marks of the templates that the URI fits, and masks their secrets in it.
func (m Masks) forFilled(uri string, templates *registry.List, marks func(string) store.Marks) *mask.Masker {
	if templates == nil {
		return m.Masker(marks(""))
	}
	inForce := store.Marks{}
	maps.Copy(inForce, marks(""))
	for _, template := range templates.Definitions {
		start, _, _ := strings.Cut(template.Name, "{")
		if !strings.HasPrefix(uri, start) {
			continue
		}
		// People leave a password's ! and @ unescaped, as only {+name} would.
		for _, spelling := range []string{template.Name, plainVariable().ReplaceAllString(template.Name, "{+$1")} {
			if arguments, matches := registry.Match(spelling, uri); matches {
				request := Request{Method: wire.ReadResource, Name: spelling, Arguments: arguments}
				declare(m.Masker(marks(template.Name)), request, "")
				maps.Copy(inForce, marks(template.Name))
				break
			}
		}
	}
	return m.Masker(inForce)
}

// PlaceCompletion has what was typed for a marked field masked in a request for completions, and so the values in its result.
func PlaceCompletion(masker *mask.Masker, params, result gjson.Result) {
	if masker.MarkOf(params.Get("argument.name").Str) != store.Hidden {
		return
	}
	placed := []secret.Secret{{Label: "value", Value: params.Get("argument.value").Str}}
	for _, suggested := range result.Get("completion.values").Array() {
		placed = append(placed, secret.Secret{Label: "values", Value: suggested.Str})
	}
	masker.Place(placed)
}

func declare(masker *mask.Masker, request Request, schemaText string) {
	arguments := request.Arguments
	if tool, own := request.ToolCall(); tool != "" {
		arguments = own
	}
	masker.Declare(arguments, passwords(arguments, schemaText))
	masker.Place(request.Secrets)
	if method, params := request.written(); method == wire.Complete {
		PlaceCompletion(masker, params, gjson.Result{})
	}
	if request.Kind() == registry.Template {
		masker.DeclareURI(arguments, func(arguments string) string {
			uri, _ := registry.Expand(request.Name, arguments) // a faulty template is never sent
			return uri
		})
	}
}

// DeclareAnswer has the password fields of an answer to a question masked.
func (m Masks) DeclareAnswer(content, schemaText string) {
	m.Declare(m.Loose().Declared(content, passwords(content, schemaText)))
}

// OutsideCalls returns the masker for a frame outside any call.
func (m Masks) OutsideCalls(frame *wire.Frame) *mask.Masker {
	if isLog(frame) {
		return m.Log()
	}
	return m.Loose()
}

// passwords returns the values of the fields that a schema calls secret, each by its own name.
func passwords(instance, schemaText string) (found []secret.Secret) {
	if !strings.Contains(schemaText, `"password"`) && !strings.Contains(schemaText, `"writeOnly"`) {
		return nil
	}
	for path, value := range schema.Resolve([]byte(schemaText)).Passwords([]byte(instance)) {
		// An item goes by the name of its list.
		path = listPlaces().ReplaceAllString(path, "")
		found = append(found, secret.Secret{Label: path[strings.LastIndexByte(path, '.')+1:], Value: value})
	}
	return found
}

var listPlaces = wire.Pattern(`(\.\d+)+$`)

// ForDraft returns a masker for unsent arguments.
func (m Masks) ForDraft(kind registry.Kind, name, text string) *mask.Masker {
	masker := m.Masker(m.Marks()(name))
	// After a dot comes which part of the draft this is, as in tool.meta or tool.aside1.
	listed, _, _ := strings.Cut(string(kind), ".")
	masker.Declare(text, passwords(text, m.knownSchema(registry.Kind(listed), name)))
	m.pool.servers.CatchUp()
	return masker
}

// knownSchema returns the input schema in the catalog, or "".
func (m Masks) knownSchema(kind registry.Kind, name string) string {
	list, _ := m.Catalog(kind)
	if definition := list.Find(name); definition != nil {
		return definition.InputSchema
	}
	return ""
}
