package check

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/tidwall/gjson"

	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

const (
	mostTools       = 128
	longestToolName = 64
	longestPlace    = 160
)

var unportable = wire.Pattern(`[^A-Za-z0-9_-]`)

// Definitions checks a list. revision is the one that it came in, or "" if that is not known.
func Definitions(list *registry.List, revision string) (findings []Finding) {
	positions := map[string][]int{}
	for i, definition := range list.Definitions {
		positions[definition.Name] = append(positions[definition.Name], i)
	}
	schemas := &schemaChecker{revision: revision}
	verdicts := make([]verdict, len(list.Definitions))
	// Validating schemas takes nearly all the time, so a long list gets every core.
	var checking sync.WaitGroup
	workers := min(runtime.GOMAXPROCS(0), len(verdicts))
	for worker := range workers {
		checking.Go(func() {
			for i := worker; i < len(verdicts); i += workers {
				verdicts[i].checkDefinition(list.Definitions[i], schemas)
			}
		})
	}
	checking.Wait()
	noteUndescribed(verdicts)
	if list.Kind == registry.Tool {
		noteEqualDescriptions(list, verdicts)
	}
	if list.Kind == registry.Skill {
		noteEqualSkillNames(list, verdicts)
	}
	for i, definition := range list.Definitions {
		if n := len(positions[definition.Name]); n > 1 && definition.Name != "" && list.Find(definition.Name) == definition {
			verdicts[i].add(duplicateName, "It is listed %d times.", n)
		}
		findings = append(findings, verdicts[i].about(definition, i, positions[definition.Name])...)
	}
	if list.Kind != registry.Tool {
		return findings
	}
	if shown := len(list.ForModel()); shown > mostTools {
		findings = append(findings, Found(tooManyTools, AboutServer, "tools/list", fmt.Sprintf("The server lists %d tools for the model.", shown)))
	}
	return append(findings, summarizeReach(list, verdicts)...)
}

// Instructions checks the text that a server gives for the model in its handshake.
func Instructions(text string) (findings []Finding) {
	add := func(rule, message string) {
		findings = append(findings, Found(rule, AboutServer, instructionsSubject, message))
	}
	if hidden := Invisible(text); hidden != nil {
		add(invisibleCharacter, "They have "+codePoints(hidden)+".")
	}
	if words := covertInstruction(text); words != "" {
		add(covertInstructions, fmt.Sprintf("They say %q.", words))
	}
	if length := utf8.RuneCountInString(text); length > longestDescription {
		add(hugeDescription, "They have "+humanize.Comma(int64(length))+" characters.")
	}
	return findings
}

func (v *verdict) checkDefinition(d *registry.Definition, schemas *schemaChecker) {
	invalid := invalidDefinition
	if d.Kind == registry.Skill {
		invalid = invalidSkill
	}
	for _, problem := range d.Malformed {
		v.add(invalid, "%s", problem)
	}
	mistyped := false
	for key, value := range gjson.Parse(d.Raw).ForEach {
		if (key.Str == "description" || key.Str == "title") && value.Type != gjson.String && value.Type != gjson.Null {
			v.add(invalidDefinition, "Its %s is not a string.", key.Str)
			mistyped = true
		}
	}
	for _, place := range invisibleIn(d.Raw) {
		v.add(invisibleCharacter, "%s.", place)
	}
	if words := covertInstruction(d.Description); words != "" {
		v.add(covertInstructions, "Its description says %q.", words)
	}
	switch d.Kind {
	case registry.Resource, registry.Template:
		if gjson.Get(d.Raw, "name").Type != gjson.String {
			v.add(invalidDefinition, "It has no name.")
		}
		return
	case registry.Tool:
		v.checkTool(d, schemas)
	case registry.Skill:
		v.checkSkill(d)
	}
	if strings.TrimSpace(d.Description) == "" && !mistyped && d.Kind != registry.Skill { // for a skill that is an error
		v.add(missingDescription, "The %s has no description.", d.Kind)
	}
	v.checkDescription(d)
}

func (v *verdict) checkTool(d *registry.Definition, schemas *schemaChecker) {
	if d.BadHeader != "" {
		v.add(badHeader, "I%s.", wire.Clip(strings.TrimPrefix(d.BadHeader, "i"), 2*longestPlace))
	}
	if odd := unportable().FindString(d.Name); odd != "" {
		v.add(toolName, "Its name contains %q.", odd)
	} else if len(d.Name) > longestToolName {
		v.add(toolName, "Its name has %d characters.", len(d.Name))
	}
	if d.ReadOnly && gjson.Get(d.Raw, "annotations.destructiveHint").Type == gjson.True {
		v.add(contradictoryHints, "Both readOnlyHint and destructiveHint are true.")
	}
	input := schemas.check("inputSchema", d.InputSchema)
	v.notes = slices.Concat(v.notes, input.notes, schemas.check("outputSchema", d.OutputSchema).notes)
	words := wordsOf(d.Name)
	v.checkNameAgainstHints(d, words)
	v.checkAppAddress(d)
	v.reach = reachOf(d, words, input.arguments)
	for _, name := range input.undescribed {
		if !mentions(d.Description, name) {
			v.undescribed = append(v.undescribed, name)
		}
	}
}

// mentions reports whether a text has an argument's name, as it is or in words.
func mentions(text, name string) bool {
	text = strings.ToLower(text)
	// A letter or two is part of some word in any text.
	if len(name) < 3 {
		return slices.Contains(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), strings.ToLower(name))
	}
	return strings.Contains(text, strings.ToLower(name)) || strings.Contains(text, strings.ToLower(registry.Words(name)))
}
