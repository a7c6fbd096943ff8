package contract

import (
	"strconv"

	"patchbay/backend/schema"
)

// flow says who sends the values that a schema describes. A client is hurt
// when inputs narrow, and when outputs widen.
type flow string

const (
	input  flow = "input"
	output flow = "output"
)

// mostSteps bounds the work, since two recursive schemas can pair every node with every other.
const mostSteps = 500_000

// version is one side of a comparison.
type version struct {
	shape    *schema.Shape
	nodes    []*node
	whole    bool
	anything *node
}

// node is a schema.Node with its leftovers, and the way to its children.
type node struct {
	schema.Node
	leftovers schema.Leftovers
	in        *version
	index     int // in its shape
	prints    [printDepth + 1]uint64
}

func resolve(raw string) *version {
	shape, leftovers, whole := schema.ResolveWhole([]byte(raw))
	// A last node stands for what the schema leaves open.
	shape.Nodes = append(shape.Nodes, schema.Node{Kind: schema.Any})
	leftovers = append(leftovers, nil)
	v := &version{shape: shape, whole: whole}
	for at := range shape.Nodes {
		v.nodes = append(v.nodes, &node{Node: shape.Nodes[at], leftovers: leftovers[at], in: v, index: at})
	}
	v.anything = v.nodes[len(v.nodes)-1]
	return v
}

// walk compares two schemas breadth first, so a shared or recursive part is
// reported once, at its shortest path.
type walk struct {
	*report
	flow  flow
	queue []place
	seen  map[[2]*node]bool
	steps int
}

type place struct {
	path          string
	before, after *node
}

func (r *report) schemas(f flow, before, after string) {
	old, now := resolve(before), resolve(after)
	w := &walk{report: r, flow: f, seen: map[[2]*node]bool{}}
	first := len(r.changes)
	w.visit(string(f), old.nodes[0], now.nodes[0])
	for at := 0; at < len(w.queue) && w.steps < mostSteps; at++ {
		w.words(w.queue[at])
		w.types(w.queue[at])
	}
	if !old.whole || !now.whole || w.steps >= mostSteps {
		r.add(Breaking, "unclassed", string(f), "The schema changed, and is too complex to compare in full.", canonical(before), canonical(after))
	}
	r.unshownDescriptions(string(f), before, after, r.changes[first:])
}

func (w *walk) visit(path string, before, after *node) {
	w.steps++
	if pair := [2]*node{before, after}; !w.seen[pair] {
		w.seen[pair] = true
		w.queue = append(w.queue, place{path, before, after})
	}
}

// class is that of a change after which some values are lost and some gained.
func (w *walk) class(narrowed, widened bool) Class {
	return breakingIf(w.flow == input && narrowed || w.flow == output && widened)
}

// shift reports such a change under a rule such as "type-narrowed".
func (w *walk) shift(family, path, subject string, narrowed, widened bool, before, after string) {
	verb := "changed"
	switch {
	case !narrowed && !widened:
		return
	case !widened:
		verb = "narrowed"
	case !narrowed:
		verb = "widened"
	}
	w.add(w.class(narrowed, widened), family+"-"+verb, path, subject+" "+verb+".", before, after)
}

// words compares what a node says about itself.
func (w *walk) words(p place) {
	w.text(p.path, "description", p.before.Description, p.after.Description)
	w.text(p.path, "title", p.before.Title, p.after.Title)
	w.value(Compatible, "default-changed", p.path, "The default", canonical(p.before.Default), canonical(p.after.Default))
	w.value(Compatible, "deprecation-changed", p.path, "Its deprecation", strconv.FormatBool(p.before.Deprecated), strconv.FormatBool(p.after.Deprecated))
}
