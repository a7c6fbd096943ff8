package contract

import (
	"slices"
	"strconv"

	"patchbay/backend/schema"
)

func fieldName(field schema.Field) string { return field.Name }

// contents compares what two objects or two arrays hold.
func (w *walk) contents(p place) {
	switch p.before.Kind {
	case schema.Object:
		w.fields(p)
		w.otherKeys(p)
	case schema.Array:
		w.items(p)
	}
}

func (w *walk) fields(p place) {
	kept, gone, added := pairUp(p.before.Fields, p.after.Fields, fieldName)
	noun := string(w.flow)
	for _, field := range gone {
		w.add(Breaking, noun+"-removed", below(p.path, field.Name), "The "+noun+" is gone.", "", "")
	}
	for _, field := range added {
		path, about := below(p.path, field.Name), p.after.in.nodes[field.Node].Description
		switch {
		case w.flow == output:
			w.add(Compatible, "output-added", path, "The output is new.", "", about)
		case field.Required:
			w.add(Breaking, "input-required", path, "The input is new, and required.", "", about)
		default:
			w.add(Compatible, "input-added", path, "The input is new, and optional.", "", about)
		}
	}
	for _, pair := range kept {
		path := below(p.path, pair[0].Name)
		if required := pair[1].Required; required != pair[0].Required {
			word := "optional"
			if required {
				word = "required"
			}
			w.add(w.class(required, !required), noun+"-"+word, path, "The "+noun+" is now "+word+".", "", "")
		}
		w.visit(path, p.before.in.nodes[pair[0].Node], p.after.in.nodes[pair[1].Node])
	}
}

// others returns what an object allows under keys that it does not name, or nil.
func (n *node) others() *node {
	switch {
	case n.Rest != nil:
		return n.in.nodes[*n.Rest]
	case slices.Contains(n.leftovers["additionalProperties"], "false"):
		return nil
	}
	return n.in.anything
}

func (w *walk) otherKeys(p place) {
	switch before, after := p.before.others(), p.after.others(); {
	case before != nil && after != nil:
		w.visit(p.path+".*", before, after)
	case before != nil:
		w.add(w.class(true, false), "object-closed", p.path, "Keys that it does not name are no longer allowed.", "", "")
	case after != nil: // like a new output, more keys hurt no reader
		w.add(Compatible, "object-opened", p.path, "Keys that it does not name are now allowed.", "", "")
	}
}

// item returns what an array allows at a position, or nil.
func (n *node) item(position int) *node {
	switch {
	case position < len(n.Prefix):
		return n.in.nodes[n.Prefix[position]]
	case n.Rest != nil:
		return n.in.nodes[*n.Rest]
	case n.leftovers["items"] != nil:
		return nil
	}
	return n.in.anything
}

func (w *walk) items(p place) {
	positions := max(len(p.before.Prefix), len(p.after.Prefix))
	for position := range positions + 1 {
		path := p.path + "[]"
		if position < positions {
			path = p.path + "[" + strconv.Itoa(position) + "]"
		}
		if before, after := p.before.item(position), p.after.item(position); before != nil && after != nil {
			w.visit(path, before, after)
		} else {
			w.shift("items", path, "The allowed items", before != nil, after != nil, "", "")
		}
	}
}
