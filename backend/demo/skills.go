package demo

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	skillsExtension  = "io.modelcontextprotocol/skills"
	skillName        = "recommend-tea"
	skillDescription = "Recommend a tea from the shop and order it. Use when a customer asks what to drink, or what goes with a dish."
	skillNeeds       = "Needs the tools of the demo tea shop."
	skillRoot        = "skill://" + skillName + "/"
	skillURI         = skillRoot + "SKILL.md"
)

const skillText = `---
name: ` + skillName + `
description: ` + skillDescription + `
compatibility: ` + skillNeeds + `
---

# Recommend a tea

1. Ask what the tea is for. If it goes with food, look in references/pairings.md.
2. Call search_products with that category, and offer two teas.
3. Call place_order once the customer has chosen.
`

const pairings = `# Pairings

- Fish and rice: green
- Roast vegetables: oolong
- Breakfast and cake: black
- Late in the evening: herbal
`

type skillParams struct {
	mcp.ParamsBase
	URI string `json:"uri"`
}

// skillResult answers both of the extension's methods.
type skillResult struct {
	mcp.ResultBase
	ResultType string `json:"resultType"`
	TTL        int    `json:"ttlMs"`
	CacheScope string `json:"cacheScope"`
	Skills     []any  `json:"skills,omitempty"`
	Skill      any    `json:"skill,omitempty"`
}

// addSkills serves one skill. Its files are ordinary resources.
func addSkills(server *mcp.Server) {
	var files []any
	for _, file := range []struct{ path, name, title, description, text string }{
		{"SKILL.md", skillName, "How to recommend tea", skillDescription, skillText},
		{"references/pairings.md", "pairings.md", "Tea pairings", "Which tea goes with which food.", pairings},
	} {
		uri, text := skillRoot+file.path, file.text
		addText(server, &mcp.Resource{
			URI: uri, Name: file.name, Title: file.title, Description: file.description, MIMEType: "text/markdown",
		}, func() string { return text })
		files = append(files, map[string]any{"uri": uri, "digest": fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text))), "size": len(text)})
	}
	entry := map[string]any{
		"uri": skillURI, "resources": files,
		"frontmatter": map[string]string{"name": skillName, "description": skillDescription, "compatibility": skillNeeds},
	}
	answer := func(result skillResult) (*skillResult, error) {
		result.ResultType, result.TTL, result.CacheScope = "complete", 3_600_000, "public"
		return &result, nil
	}
	// Adding fails only for the name of a standard method.
	_ = mcp.AddReceivingCustomMethod(server, "skills/list", func(context.Context, *mcp.ServerSession, *skillParams) (*skillResult, error) {
		return answer(skillResult{Skills: []any{entry}})
	})
	_ = mcp.AddReceivingCustomMethod(server, "skills/get", func(_ context.Context, _ *mcp.ServerSession, params *skillParams) (*skillResult, error) {
		if params == nil || params.URI != skillURI {
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "The only skill is " + skillURI}
		}
		return answer(skillResult{Skill: entry})
	})
}
