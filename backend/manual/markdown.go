package manual

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/pretty"

	"patchbay/backend/registry"
	"patchbay/backend/schema"
	"patchbay/backend/xslices"
)

const longestSummary = 120

// Server is all that a server's users are told of it.
type Server struct {
	Title        string
	Instructions string
	Installs     []Install
	Lists        []*registry.List
}

// Install is how one host is given the server.
type Install struct {
	Host, File     string
	Language, Text string
	Notes          []string
}

var headings = map[registry.Kind]string{
	registry.Tool: "Tools", registry.Resource: "Resources", registry.Template: "Resource templates", registry.Prompt: "Prompts", registry.Skill: "Skills",
}

// page is Markdown, block by block.
type page []string

func (p *page) add(blocks ...string) {
	*p = append(*p, slices.DeleteFunc(blocks, func(block string) bool { return block == "" })...)
}

// Markdown writes the server's documentation. The order of its lists makes no difference to it.
func (s Server) Markdown() string {
	p := page{"# " + cmp.Or(phrase(s.Title), "MCP server")}
	p.add(paragraphs(s.Instructions))
	if len(s.Installs) > 0 {
		p.add("## Install")
	}
	for _, install := range s.Installs {
		p.add("### "+phrase(install.Host), "Add this to "+code(install.File)+":", fence(install.Language, install.Text))
		p.add(line(strings.Join(install.Notes, " ")))
	}
	for _, list := range s.Lists {
		p.addList(list)
	}
	return strings.Join(p, "\n\n") + "\n"
}

func (p *page) addList(list *registry.List) {
	named := xslices.Filter(list.Definitions, func(d *registry.Definition) bool { return strings.TrimSpace(d.Name) != "" })
	if len(named) == 0 {
		return
	}
	slices.SortFunc(named, func(a, b *registry.Definition) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Raw, b.Raw))
	})
	entries := xslices.Map(named, NewEntry)
	p.add("## " + headings[list.Kind])
	switch {
	case list.Kind == registry.Resource || list.Kind == registry.Skill:
		p.add(table([]string{"URI", "Name", "Type", "Description"}, xslices.Map(entries, func(e Entry) []string {
			return []string{code(e.Name), phrase(e.title()), phrase(strings.Join(e.Hints, ", ")), phrase(e.Description)}
		})))
		return
	case list.Kind == registry.Tool && len(entries) > 1:
		p.add(table([]string{"Tool", "Effect", "Summary"}, xslices.Map(entries, func(e Entry) []string {
			return []string{code(e.Name), phrase(strings.Join(e.Hints, ", ")), phrase(summary(e.Description))}
		})))
	}
	for _, e := range entries {
		p.addEntry(e)
	}
}

func (p *page) addEntry(e Entry) {
	p.add("### "+code(e.Name), line(strings.Join(e.traits(), " · ")), paragraphs(e.Description))
	p.add(memberTable("Argument", e.Arguments), memberTable("Output", e.Output))
	if e.Example != "" && e.Example != "{}" {
		p.add("Example arguments:", fence("json", string(pretty.Pretty([]byte(e.Example)))))
	}
}

// summary is the first sentence, or the start of it.
func summary(description string) string {
	sentence, _, _ := strings.Cut(strings.TrimSpace(description), "\n")
	if end := strings.Index(sentence, ". "); end >= 0 {
		sentence = sentence[:end+1]
	}
	if runes := []rune(sentence); len(runes) > longestSummary {
		return string(runes[:longestSummary]) + "…"
	}
	return sentence
}

func memberTable(noun string, members []schema.Member) string {
	return table([]string{noun, "Type", "Required", "Default", "Description"}, xslices.Map(members, func(m schema.Member) []string {
		required, description := "", m.Description
		if m.Required {
			required = "yes"
		}
		if len(m.Notes) > 0 {
			description += " (" + strings.Join(m.Notes, ", ") + ")"
		}
		return []string{code(m.Path), code(m.Type), required, code(m.Default), phrase(description)}
	}))
}

// table leaves out the columns, after the first, that are empty in every row.
func table(header []string, rows [][]string) string {
	if len(rows) == 0 {
		return ""
	}
	columns := []int{0}
	for column := 1; column < len(header); column++ {
		if slices.ContainsFunc(rows, func(row []string) bool { return row[column] != "" }) {
			columns = append(columns, column)
		}
	}
	rule := slices.Repeat([]string{"---"}, len(header))
	return strings.Join(xslices.Map(append([][]string{header, rule}, rows...), func(row []string) string {
		return "| " + strings.Join(xslices.Map(columns, func(column int) string { return row[column] }), " | ") + " |"
	}), "\n")
}
