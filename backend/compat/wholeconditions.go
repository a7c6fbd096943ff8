package compat

import (
	"slices"

	"github.com/tidwall/gjson"

	"patchbay/backend/schema"
)

// totalOver fires where the count of something, over all of a schema, passes a limit.
type totalOver struct {
	limit int
	noun  string
	count func(*schema.Part) int
}

func propertyCount(part *schema.Part) int { return len(part.Properties()) }
func enumCount(part *schema.Part) int     { return len(part.Listed("enum")) }

func optionalCount(part *schema.Part) (count int) {
	required := requiredOf(part)
	for _, name := range part.Properties() {
		if !required[name] {
			count++
		}
	}
	return count
}

func unionCount(part *schema.Part) int {
	if part.Under() == "properties" && (part.Has("anyOf") || len(part.Listed("type")) > 1) {
		return 1
	}
	return 0
}

// sumOver is totalOver for the input schemas of all tools together.
type sumOver totalOver

func (c totalOver) inSchema(parts []*schema.Part) []Place {
	total, most := 0, parts[0]
	largest := 0
	for _, part := range parts {
		n := c.count(part)
		total += n
		if n > largest {
			most, largest = part, n
		}
	}
	if total <= c.limit {
		return nil
	}
	return place(most.Pointer(), "has %d of the schema's %d %s, over the limit of %d", largest, total, c.noun, c.limit)
}

// nestedOver fires on an object that has more objects than this around it.
type nestedOver int

func (limit nestedOver) inSchema(parts []*schema.Part) (places []Place) {
	for _, part := range parts {
		if !part.Has("properties") {
			continue
		}
		depth := 0
		for inner := part; inner != nil; inner = inner.Parent() {
			if inner.Under() == "properties" {
				depth++
			}
		}
		if depth == int(limit)+1 {
			places = append(places, place(part.Pointer(), "is nested %d levels deep, over the limit of %d", depth, limit)...)
		}
	}
	return places
}

// refLoop fires where a schema comes back to itself through a $ref.
type refLoop struct {
	// onlyRequired passes over a loop that goes through something optional, nullable or possibly empty.
	onlyRequired bool
}

func (c refLoop) inSchema(parts []*schema.Part) (places []Place) {
	targets := schema.Targets(parts)
	if len(targets) == 0 {
		return nil
	}
	within := map[*schema.Part][]*schema.Part{}
	for _, part := range parts[1:] {
		if c.follows(part) {
			within[part.Parent()] = append(within[part.Parent()], part)
		}
	}
	entered, left := map[*schema.Part]bool{}, map[*schema.Part]bool{}
	// lastRef is the latest part on the way here that has a $ref, which any loop must have.
	var visit func(part, lastRef *schema.Part)
	visit = func(part, lastRef *schema.Part) {
		if entered[part] {
			if !left[part] {
				places = append(places, place(pointer(lastRef, "$ref"), "leads back to itself through %.80q", lastRef.Text("$ref"))...)
			}
			return
		}
		entered[part] = true
		for _, inner := range within[part] {
			visit(inner, lastRef)
		}
		if target := targets[part]; target != nil {
			visit(target, part)
		}
		left[part] = true
	}
	for _, part := range parts {
		visit(part, nil)
	}
	return places
}

// follows reports whether a loop may go from a part's parent to the part.
func (c refLoop) follows(part *schema.Part) bool {
	under, parent := part.Under(), part.Parent()
	switch {
	case under == "$defs" || under == "definitions":
		return false
	case !c.onlyRequired:
		return true
	case hasType(part, "null"):
		return false
	case under == "properties":
		return slices.Contains(parent.Required(), part.Key())
	case under == "items":
		return isOver(0).fault(parent, "minItems") != ""
	case under == "anyOf" || under == "oneOf":
		return !slices.ContainsFunc(parent.Listed(under), isNullSchema)
	}
	return under == "allOf"
}

func isNullSchema(raw string) bool { return gjson.Get(raw, "type").Str == "null" }
