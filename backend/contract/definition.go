package contract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/registry"
	"patchbay/backend/xslices"
)

// definitions compares two versions of an entry, member by member.
func (r *report) definitions(before, after *registry.Definition) {
	isTool := before.Kind == registry.Tool
	eachChanged(gjson.Parse(before.Raw), gjson.Parse(after.Raw), func(key string, old, now gjson.Result) {
		switch {
		case (key == "description" || key == "title" || key == "name") && isText(old) && isText(now):
			r.text("", key, old.Str, now.Str)
		case key == "inputSchema" && isTool:
			r.schemas(input, cmp.Or(old.Raw, "{}"), cmp.Or(now.Raw, "{}"))
		case key == "outputSchema" && isTool:
			r.outputs(old, now)
		case key == "arguments" && before.Kind == registry.Prompt:
			r.schemas(input, before.InputSchema, after.InputSchema)
			r.argumentExtras(old, now)
		case key == "frontmatter" && before.Kind == registry.Skill:
			eachChanged(old, now, func(field string, old, now gjson.Result) {
				r.text(below(key, field), field, old.String(), now.String())
			})
		case key == "resources" && before.Kind == registry.Skill:
			r.text(key, "list of files", fileLines(before), fileLines(after))
		case key == "annotations" && isObject(old) && isObject(now):
			eachChanged(old, now, r.annotation)
		case key == "execution" && before.TaskSupport != after.TaskSupport:
			class := breakingIf(after.TaskSupport != "optional")
			r.value(class, "task-support-changed", key, "Its support for tasks", canonical(old.Raw), canonical(now.Raw))
		case key == "mimeType":
			r.value(breakingIf(old.Exists()), "media-type-changed", key, "The media type", old.String(), now.String())
		default:
			r.other(below("", key), key, old, now)
		}
	})
}

// fileLines gives a line to each file of a skill. A new digest means new words for the model, as a new description does.
func fileLines(skill *registry.Definition) string {
	lines := xslices.Map(skill.Manifest.Files, func(file registry.SkillFile) string { return file.Path + " " + file.Digest })
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func (r *report) outputs(before, after gjson.Result) {
	switch {
	case before.Type == gjson.Null && after.Type == gjson.Null:
	case after.Type == gjson.Null:
		r.add(Breaking, "output-removed", string(output), "The output schema is gone.", canonical(before.Raw), "")
	case before.Type == gjson.Null:
		r.add(Compatible, "output-added", string(output), "The output schema is new.", "", canonical(after.Raw))
	default:
		r.schemas(output, before.Raw, after.Raw)
	}
}

// annotation breaks only where a host may be running a tool unasked on the strength of the old hint.
func (r *report) annotation(key string, before, after gjson.Result) {
	path := below("annotations", key)
	switch {
	case key == "title" && isText(before) && isText(after):
		r.text(path, key, before.Str, after.Str)
	case key == "readOnlyHint" && before.Type == gjson.True:
		r.add(Breaking, "annotation-changed", path, "It no longer says that it is read-only.", before.Raw, after.Raw)
	case key == "destructiveHint" && before.Type == gjson.False && after.Type == gjson.True:
		r.add(Breaking, "annotation-changed", path, "It now says that it is destructive.", before.Raw, after.Raw)
	default:
		r.value(Compatible, "annotation-changed", path, "The annotation", canonical(before.Raw), canonical(after.Raw))
	}
}

// argumentExtras reports the members of a prompt's arguments that its schema leaves out.
func (r *report) argumentExtras(before, after gjson.Result) {
	pairs, _, _ := pairUp(before.Array(), after.Array(), func(argument gjson.Result) string { return argument.Get("name").Str })
	for _, pair := range pairs {
		eachChanged(pair[0], pair[1], func(key string, old, now gjson.Result) {
			if key != "title" && key != "description" && key != "required" {
				r.other(below(string(input), pair[0].Get("name").Str), key, old, now)
			}
		})
	}
}

func (r *report) other(path, key string, before, after gjson.Result) {
	r.value(Compatible, "other-changed", path, "Its "+key, canonical(before.Raw), canonical(after.Raw))
}

// eachChanged visits the members in which two objects differ.
func eachChanged(before, after gjson.Result, visit func(key string, before, after gjson.Result)) {
	old, now := before.Map(), after.Map()
	for _, key := range keysOf(old, now) {
		if old[key].Raw != now[key].Raw && !same(canonical(old[key].Raw), canonical(now[key].Raw)) {
			visit(key, old[key], now[key])
		}
	}
}

func isText(value gjson.Result) bool   { return value.Type == gjson.String || value.Type == gjson.Null }
func isObject(value gjson.Result) bool { return value.IsObject() || value.Type == gjson.Null }

func breakingIf(breaks bool) Class {
	if breaks {
		return Breaking
	}
	return Compatible
}
