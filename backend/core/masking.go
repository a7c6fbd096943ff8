package core

import (
	"maps"
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/mask"
	"patchbay/backend/registry"
	"patchbay/backend/schema"
	"patchbay/backend/secret"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// serverMarks returns what a server's settings say of names, which holds for all of its tools.
func serverMarks(server config.Server) store.Marks {
	marks := store.Marks{}
	for _, name := range server.Secret {
		marks[name] = store.Hidden
	}
	for _, name := range server.Plain {
		marks[name] = store.Plain
	}
	return marks
}

// marks returns a function that gives the marks in force for each of the server's tools.
func (p *peer) marks() func(tool string) store.Marks {
	ofServer := serverMarks(p.withMasks())
	byTool, _ := p.core.store.Marks(p.name) // recording reports what is wrong with the store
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

// withMasks returns the server's definition for this run, without opening its secrets.
func (p *peer) withMasks() config.Server {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.unsaved != nil {
		return p.unsaved.Overlay(p.extra)
	}
	saved, _ := p.core.saved(p.name) // one that is gone has only its history
	return saved.Definition.Overlay(p.extra)
}

// maskers returns a function that gives a request a masker which knows the secrets
// that it declares. It reads the marks and the lists once, and is not safe for concurrent use.
func (p *peer) maskers() func(CallRequest) *mask.Masker {
	marks, lists := p.marks(), map[registry.Kind]*registry.List{}
	listOf := func(kind registry.Kind) *registry.List {
		if lists[kind] == nil {
			lists[kind], _ = p.catalog(kind) // without it, no field is known for a password
		}
		return lists[kind]
	}
	return func(request CallRequest) *mask.Masker {
		kind, name := request.subject()
		schemaText := ""
		if definition := listOf(kind).Find(name); definition != nil {
			schemaText = definition.InputSchema
		}
		masker := p.masks.Masker(marks(name))
		declare(masker, request, schemaText)
		if kind == registry.Resource {
			p.declareFilled(request.Name, listOf(registry.Template), marks)
		}
		return masker
	}
}

var plainVariable = wire.Pattern(`\{(\w)`)

// declareFilled has the secrets masked of a URI that was filled in elsewhere, as a host's always is.
func (p *peer) declareFilled(uri string, templates *registry.List, marks func(string) store.Marks) {
	if templates == nil {
		return
	}
	for _, template := range templates.Definitions {
		start, _, _ := strings.Cut(template.Name, "{")
		if uri == "" || !strings.HasPrefix(uri, start) {
			continue
		}
		// People leave a password's ! and @ unescaped, as only {+name} would.
		for _, spelling := range []string{template.Name, plainVariable().ReplaceAllString(template.Name, "{+$1")} {
			if arguments, matches := registry.Match(spelling, uri); matches {
				request := CallRequest{Method: wire.ReadResource, Name: spelling, Arguments: arguments}
				declare(p.masks.Masker(marks(template.Name)), request, "")
				break
			}
		}
	}
}

func declare(masker *mask.Masker, request CallRequest, schemaText string) {
	arguments := request.Arguments
	if tool, own := request.toolCall(); tool != "" {
		arguments = own
	}
	masker.Declare(arguments, passwords(arguments, schemaText))
	masker.Place(request.Secrets)
	if request.Kind() == registry.Template {
		masker.DeclareURI(arguments, func(arguments string) string {
			uri, _ := registry.Expand(request.Name, arguments) // a faulty template is never sent
			return uri
		})
	}
}

// declareAnswer has the password fields of an answer to a question masked.
func (p *peer) declareAnswer(content, schemaText string) {
	p.masks.Declare(p.masks.Loose().Declared(content, passwords(content, schemaText)))
}

// looseMasker is for a frame outside any call.
func (p *peer) looseMasker(frame *wire.Frame) *mask.Masker {
	if frame.Kind == wire.Stderr || frame.Kind == wire.Stray || frame.Method == "notifications/message" {
		return p.masks.Log()
	}
	return p.masks.Loose()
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
