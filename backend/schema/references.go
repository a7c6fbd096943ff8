package schema

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Each $id extends the address of the one around it, so nested ones could grow without end.
const longestAddress = 2048

// resource is the root schema, or one that gives itself an address with $id.
type resource struct {
	address *url.URL
	root    *value
	anchors map[string]*value
}

// index knows the resources of a document, and in which of them each $ref stands.
type index struct {
	top       *resource
	byAddress map[string]*resource
	around    map[*value]*resource
}

func newIndex(root *value) *index {
	x := &index{byAddress: map[string]*resource{}, around: map[*value]*resource{}}
	x.top = &resource{address: &url.URL{Scheme: "patchbay", Path: "/schema"}, root: root, anchors: map[string]*value{}}
	x.add(root, x.top)
	return x
}

func (x *index) add(v *value, in *resource) {
	id, anchor, _ := strings.Cut(v.get("$id").str(), "#")
	if id != "" {
		if address, err := in.address.Parse(id); err == nil && len(address.String()) <= longestAddress {
			in = &resource{address: address, root: v, anchors: map[string]*value{}}
			x.byAddress[address.String()] = in
		}
	}
	if name := cmp.Or(v.get("$anchor").str(), v.get("$dynamicAnchor").str(), anchor); name != "" {
		in.anchors[name] = v
	}
	if ref := v.get("$ref"); ref != nil {
		x.around[ref] = in
	}
	for _, key := range v.keys {
		x.add(v.members[key], in)
	}
	for _, item := range v.items {
		x.add(item, in)
	}
}

// named returns the resource that the part of ref before its "#" names, if the document has it.
func (x *index) named(ref *value, base string) *resource {
	in := x.around[ref]
	if base == "" {
		return in
	}
	address, err := in.address.Parse(base)
	if err != nil {
		return nil
	}
	return x.byAddress[address.String()]
}

func (in *resource) find(fragment string) *value {
	if fragment == "" || fragment[0] == '/' {
		return in.root.at(fragment)
	}
	return in.anchors[fragment]
}

// lookUp returns what a $ref leads to, and its fragment. outside is set when it names another document.
func (x *index) lookUp(ref *value) (target *value, fragment string, outside bool) {
	base, fragment, _ := strings.Cut(ref.text, "#")
	if decoded, err := url.PathUnescape(fragment); err == nil {
		fragment = decoded
	}
	in := x.named(ref, base)
	if in == nil {
		return nil, fragment, true
	}
	if target = in.find(fragment); target == nil && base == "" {
		// Generators put an $id on a definition and still point from the root.
		target = x.top.find(fragment)
	}
	return target, fragment, false
}

func (r *resolver) follow(c *conjunction, ref *value, depth int) {
	r.budget -= len(ref.text)
	if r.index == nil {
		r.index = newIndex(r.root)
	}
	target, fragment, outside := r.index.lookUp(ref)
	if outside {
		c.note = fmt.Sprintf("The schema refers to %.200s, which is not fetched.", ref.text)
		return
	}
	if target == nil {
		c.note = fmt.Sprintf("The schema refers to %.200s, which it does not contain.", ref.text)
		return
	}
	pointer := jsontext.Pointer(fragment)
	if section := pointer.Parent().LastToken(); c.name == "" && slices.Contains([]string{"$defs", "definitions", "schemas"}, section) {
		c.name = pointer.LastToken()
	}
	r.include(c, target, depth+1)
}
