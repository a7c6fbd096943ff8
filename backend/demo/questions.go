package demo

import (
	"context"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// These tools ask by multi round-trip: they return a question, and run again
// with its answer. For an older client the SDK turns that into a request.
const questionKey = "question"

func ask(question mcp.InputRequest) *mcp.CallToolResult {
	return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{questionKey: question}}
}

func addCancelOrder(server *mcp.Server) {
	mcp.AddTool(server, &mcp.Tool{
		Name:        "cancel_order",
		Title:       "Cancel an order",
		Description: "Cancel an order and refund it. Asks you to confirm in a form first (elicitation).",
		Annotations: writes(true),
		InputSchema: schema(orderRefSchema),
	}, cancelOrder)
}

func cancelOrder(_ context.Context, req *mcp.CallToolRequest, in orderRef) (*mcp.CallToolResult, any, error) {
	answer, answered := req.Params.InputResponses[questionKey].(*mcp.ElicitResult)
	if !answered {
		return ask(&mcp.ElicitParams{
			Mode:    "form",
			Message: fmt.Sprintf("Cancel order %s? This cannot be undone.", in.OrderID),
			RequestedSchema: schema(`{"type": "object", "required": ["reason"], "properties": {
				"reason": {"type": "string", "title": "Reason", "default": "Ordered by mistake"},
				"refund": {"type": "string", "title": "Refund to", "enum": ["card", "voucher"], "default": "card"},
				"restock": {"type": "boolean", "title": "Return the items to stock", "default": true}
			}}`),
		}), nil, nil
	}
	if answer.Action != "accept" {
		return textResult(fmt.Sprintf("Order %s was kept (%s).", in.OrderID, answer.Action)), nil, nil
	}
	text := fmt.Sprintf("Order %s was cancelled: %v.", in.OrderID, answer.Content["reason"])
	if refund, ok := answer.Content["refund"].(string); ok {
		text += fmt.Sprintf(" Refunded to %s.", refund)
	}
	if answer.Content["restock"] == true {
		text += " The items are back in stock."
	}
	return textResult(text), nil, nil
}

type draft struct {
	SKU  string `json:"sku"`
	Tone string `json:"tone"`
}

func addDraftDescription(server *mcp.Server) {
	mcp.AddTool(server, &mcp.Tool{
		Name:        "draft_description",
		Title:       "Draft a description",
		Description: "Have the client's model write a product's description (sampling). Here you play the model.",
		Annotations: readOnly(),
		InputSchema: schema(`{"type": "object", "properties": {
			"sku": {"type": "string", "title": "SKU", "default": "TEA-101"},
			"tone": {"type": "string", "enum": ["plain", "warm", "playful"], "default": "warm"}
		}}`),
	}, draftDescription)
}

func draftDescription(_ context.Context, req *mcp.CallToolRequest, in draft) (*mcp.CallToolResult, any, error) {
	p, err := findProduct(in.SKU)
	if err != nil {
		return nil, nil, err
	}
	reply, answered := req.Params.InputResponses[questionKey].(*mcp.CreateMessageWithToolsResult)
	if !answered {
		prompt := fmt.Sprintf("Write one %s sentence about %q.", in.Tone, p.Name)
		return ask(&mcp.CreateMessageParams{
			SystemPrompt: "You write product pages for a tea shop.",
			Messages:     []*mcp.SamplingMessage{{Role: "user", Content: &mcp.TextContent{Text: prompt}}},
			MaxTokens:    100,
		}), nil, nil
	}
	for _, content := range reply.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			return textResult(fmt.Sprintf("%s: %s", p.Name, text.Text)), nil, nil
		}
	}
	return nil, nil, errors.New("the model's reply has no text")
}
