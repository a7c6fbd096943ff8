package check

import (
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

const (
	mostTools       = 128
	longestToolName = 64
	longestPlace    = 160
)

var unportable = regexp.MustCompile(`[^A-Za-z0-9_-]`)

// Definitions checks a list. revision is the one that it came in, or "" if that is not known.
func Definitions(list *registry.List, revision string) []Finding {
	uses := map[string]int{}
	for _, definition := range list.Definitions {
		uses[definition.Name]++
	}
	schemas := &schemaChecker{revision: revision}
	each := make([][]Finding, len(list.Definitions), len(list.Definitions)+1)
	// Validating schemas takes nearly all the time, so a long list gets every core.
	var checking sync.WaitGroup
	workers := min(runtime.GOMAXPROCS(0), len(each))
	for worker := range workers {
		checking.Go(func() {
			for i := worker; i < len(each); i += workers {
				definition := list.Definitions[i]
				notes := checkDefinition(definition, schemas)
				if n := uses[definition.Name]; n > 1 && definition.Name != "" && list.Find(definition.Name) == definition {
					notes.add(duplicateName, "It is listed %d times.", n)
				}
				each[i] = notes.about(definition, i)
			}
		})
	}
	checking.Wait()
	if list.Kind == registry.Tool && len(list.Definitions) > mostTools {
		each = append(each, []Finding{found(tooManyTools, AboutServer, "tools/list", fmt.Sprintf("The server lists %d tools.", len(list.Definitions)))})
	}
	return slices.Concat(each...)
}

// Instructions checks the text that a server gives for the model in its handshake.
func Instructions(text string) []Finding {
	if hidden := Invisible(text); hidden != nil {
		return []Finding{found(invisibleCharacter, AboutServer, "instructions", "They have "+codePoints(hidden))}
	}
	return nil
}

// notes is what each rule has to say of one definition.
type notes []note

type note struct{ rule, text string }

func (n *notes) add(rule, format string, args ...any) {
	*n = append(*n, note{rule, fmt.Sprintf(format, args...)})
}

// about makes one finding of all the notes of each rule.
func (n notes) about(definition *registry.Definition, index int) (findings []Finding) {
	kind, subject := string(definition.Kind), definition.Name
	if subject == "" {
		kind, subject = AboutFrame, fmt.Sprintf("%s %d", kind, index+1)
	}
	for len(n) > 0 {
		rule := n[0].rule
		var texts []string
		n = slices.DeleteFunc(n, func(other note) bool {
			if other.rule == rule {
				texts = append(texts, other.text)
			}
			return other.rule == rule
		})
		separator := "; "
		if strings.HasSuffix(texts[0], ".") {
			separator = " "
		}
		findings = append(findings, found(rule, kind, subject, few(texts, separator)))
	}
	return findings
}

func checkDefinition(d *registry.Definition, schemas *schemaChecker) (n notes) {
	for _, problem := range d.Malformed {
		n.add(invalidDefinition, "%s", problem)
	}
	mistyped := false
	for key, value := range gjson.Parse(d.Raw).ForEach {
		if (key.Str == "description" || key.Str == "title") && value.Type != gjson.String && value.Type != gjson.Null {
			n.add(invalidDefinition, "Its %s is not a string.", key.Str)
			mistyped = true
		}
	}
	for _, place := range invisibleIn(d.Raw) {
		n.add(invisibleCharacter, "%s", place)
	}
	switch d.Kind {
	case registry.Resource, registry.Template:
		if gjson.Get(d.Raw, "name").Type != gjson.String {
			n.add(invalidDefinition, "It has no name.")
		}
		return n
	case registry.Tool:
		n.checkTool(d, schemas)
	}
	if strings.TrimSpace(d.Description) == "" && !mistyped {
		n.add(missingDescription, "The %s has no description.", d.Kind)
	}
	return n
}

func (n *notes) checkTool(d *registry.Definition, schemas *schemaChecker) {
	if d.BadHeader != "" {
		n.add(badHeader, "I%s.", wire.Clip(strings.TrimPrefix(d.BadHeader, "i"), 2*longestPlace))
	}
	if odd := unportable.FindString(d.Name); odd != "" {
		n.add(toolName, "Its name contains %q.", odd)
	} else if len(d.Name) > longestToolName {
		n.add(toolName, "Its name has %d characters.", len(d.Name))
	}
	if d.ReadOnly && gjson.Get(d.Raw, "annotations.destructiveHint").Type == gjson.True {
		n.add(contradictoryHints, "Both readOnlyHint and destructiveHint are true.")
	}
	input := schemas.check("inputSchema", d.InputSchema)
	*n = slices.Concat(*n, input.notes, schemas.check("outputSchema", d.OutputSchema).notes)
	description := strings.ToLower(d.Description)
	var unexplained []string
	for _, name := range input.undescribed {
		if !mentions(description, name) {
			unexplained = append(unexplained, wire.Clip(name, longestPlace))
		}
	}
	if unexplained != nil {
		n.add(undescribedArgument, "Nothing describes %s.", few(unexplained, ", "))
	}
}

// mentions reports whether a lower-case text has an argument's name, as it is or in words.
func mentions(text, name string) bool {
	return strings.Contains(text, strings.ToLower(name)) || strings.Contains(text, strings.ToLower(registry.Words(name)))
}
