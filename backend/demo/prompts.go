package demo

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func addPrompts(server *mcp.Server) {
	server.AddPrompt(&mcp.Prompt{
		Name:        "recommend_product",
		Title:       "Recommend a product",
		Description: "Ask for a recommendation to give a customer. The category narrows the products that are suggested.",
		Arguments: []*mcp.PromptArgument{
			{Name: "category", Description: "Such as green or teaware."},
			{Name: "product", Description: "A product's name.", Required: true},
			{Name: "occasion", Description: "What the customer wants it for."},
		},
	}, recommendProduct)
}

func recommendProduct(_ context.Context, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	given := req.Params.Arguments
	at := slices.IndexFunc(products, func(p product) bool { return strings.EqualFold(p.Name, given["product"]) })
	if at < 0 {
		return nil, &jsonrpc.Error{
			Code:    jsonrpc.CodeInvalidParams,
			Message: fmt.Sprintf("no product is called %q; try %q", given["product"], products[0].Name),
		}
	}
	p := products[at]
	request := fmt.Sprintf("Recommend **%s** to a customer who wants something for %s.", p.Name, cmp.Or(given["occasion"], "every day"))
	return &mcp.GetPromptResult{Description: "A recommendation of " + p.Name, Messages: []*mcp.PromptMessage{
		{Role: "user", Content: &mcp.TextContent{Text: request}},
		{Role: "assistant", Content: &mcp.TextContent{Text: "Gladly. What does it cost, and is it in stock?"}},
		{Role: "user", Content: &mcp.EmbeddedResource{Resource: p.resource()}},
	}}, nil
}

// complete serves the prompt and the template, whose arguments have different names.
func complete(_ context.Context, req *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
	argument, category := req.Params.Argument, ""
	if earlier := req.Params.Context; earlier != nil {
		category = earlier.Arguments["category"]
	}
	values := []string{}
	for _, p := range products {
		value := map[string]string{"category": p.Category, "product": p.Name, "sku": p.SKU}[argument.Name]
		fits := argument.Name != "product" || category == "" || category == p.Category
		if value != "" && fits && strings.HasPrefix(strings.ToLower(value), strings.ToLower(argument.Value)) && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return &mcp.CompleteResult{Completion: mcp.CompletionResultDetails{Values: values, Total: len(values)}}, nil
}
