package converse

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"patchbay/backend/model"
	"patchbay/backend/registry"
	"patchbay/backend/servers"
	"patchbay/backend/xslices"
)

// Choice is a server whose tools a model is given.
type Choice struct {
	Server       servers.Ref
	Without      []string          // the tools that are left out
	Descriptions map[string]string // in place of the server's own, by tool
}

// Offer is a tool as a model is shown it, and what it stands for.
type Offer struct {
	model.Tool // masked
	Server     servers.Ref
	Definition *registry.Definition

	target string // what its server was when it was listed
}

// Identity changes with the tool's definition, and with where its server leads.
func (o *Offer) Identity() string {
	return o.Server.String() + o.Server.Environment + o.target + o.Definition.Raw
}

// Toolbox is all that some servers give a model. It is not changed once made.
type Toolbox struct {
	Instructions string // masked
	Offers       []Offer
}

// Tools returns the offers as a request takes them.
func (t Toolbox) Tools() []model.Tool {
	return xslices.Map(t.Offers, func(offer Offer) model.Tool { return offer.Tool })
}

// Find returns the offer that a model knows by a name, or nil.
func (t Toolbox) Find(name string) *Offer {
	if at := slices.IndexFunc(t.Offers, func(offer Offer) bool { return offer.Name == name }); at >= 0 {
		return &t.Offers[at]
	}
	return nil
}

// Toolbox connects to the servers and lists their tools. Each keeps its own name, so
// that a provider judges the real one, unless two servers share that.
func (e *Engine) Toolbox(ctx context.Context, choices []Choice, mask Mask) (box Toolbox, err error) {
	var instructions []string
	owners := map[string]int{}
	for _, choice := range choices {
		list, err := e.pool.List(ctx, choice.Server, registry.Tool)
		if err != nil {
			return Toolbox{}, err
		}
		if text := e.pool.State(choice.Server).Info.Instructions; text != "" {
			instructions = append(instructions, mask(text))
		}
		target := e.servers.Masked(choice.Server).Essence()
		for _, tool := range list.ForModel() {
			if tool.Name == "" || tool.Rejected || list.Find(tool.Name) != tool || slices.Contains(choice.Without, tool.Name) {
				continue
			}
			description, isEdited := choice.Descriptions[tool.Name]
			if !isEdited {
				description = tool.Description
			}
			shown := model.Tool{Name: tool.Name, Description: mask(description), Schema: mask(cmp.Or(tool.InputSchema, `{"type":"object"}`))}
			box.Offers = append(box.Offers, Offer{shown, choice.Server, tool, target})
			owners[tool.Name]++
		}
	}
	box.Instructions = strings.Join(instructions, "\n\n")
	box.tellApart(owners)
	return box, nil
}

// tellApart puts its server's name before each tool's that several servers have.
func (t Toolbox) tellApart(owners map[string]int) {
	for i, offer := range t.Offers {
		if owners[offer.Name] < 2 {
			continue
		}
		wanted := registry.Identifier(offer.Server.ShortName()) + "_" + offer.Name
		name := wanted
		for n := 2; t.Find(name) != nil; n++ {
			name = fmt.Sprint(wanted, "_", n)
		}
		t.Offers[i].Name = name
	}
}
