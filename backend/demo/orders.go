package demo

import (
	"context"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const expressFee = 6.5

type order struct {
	Items []struct {
		SKU      string `json:"sku"`
		Quantity int    `json:"quantity"`
	} `json:"items"`
	Shipping struct {
		City   string `json:"city"`
		Method string `json:"method"`
	} `json:"shipping"`
	GiftWrap bool `json:"gift_wrap"`
}

type receiptLine struct {
	Name     string  `json:"name"`
	Quantity int     `json:"quantity"`
	Amount   float64 `json:"amount"`
}

type receipt struct {
	OrderID  string        `json:"order_id"`
	Lines    []receiptLine `json:"lines"`
	ShipsTo  string        `json:"ships_to"`
	GiftWrap bool          `json:"gift_wrap"`
	Total    float64       `json:"total" jsonschema:"In euros, with shipping."`
}

func addPlaceOrder(server *mcp.Server) {
	mcp.AddTool(server, &mcp.Tool{
		Name:        "place_order",
		Title:       "Place an order",
		Description: "Order one or more products and get a receipt. Fails if a product is short of stock.",
		Annotations: writes(false),
		InputSchema: schema(`{"type": "object", "required": ["items", "shipping"], "properties": {
			"items": {"type": "array", "minItems": 1, "items": {
				"type": "object", "required": ["sku", "quantity"], "properties": {
					"sku": {"type": "string", "title": "SKU", "examples": ["TEA-101"], "description": "From search_products, such as TEA-101."},
					"quantity": {"type": "integer", "minimum": 1, "default": 1}
				}}},
			"shipping": {"type": "object", "required": ["city"], "properties": {
				"city": {"type": "string", "minLength": 1},
				"method": {"type": "string", "enum": ["standard", "express"], "default": "standard"}
			}},
			"gift_wrap": {"type": "boolean", "default": false}
		}}`),
	}, placeOrder)
}

func placeOrder(_ context.Context, _ *mcp.CallToolRequest, in order) (*mcp.CallToolResult, receipt, error) {
	out := receipt{OrderID: "ORD-1042", ShipsTo: in.Shipping.City, GiftWrap: in.GiftWrap}
	for _, item := range in.Items {
		p, err := findProduct(item.SKU)
		if err != nil {
			return nil, receipt{}, err
		}
		if item.Quantity > p.Stock {
			return nil, receipt{}, fmt.Errorf("cannot sell %d of %s: %d in stock", item.Quantity, p.Name, p.Stock)
		}
		line := receiptLine{Name: p.Name, Quantity: item.Quantity, Amount: p.Price * float64(item.Quantity)}
		out.Lines = append(out.Lines, line)
		out.Total += line.Amount
	}
	if in.Shipping.Method == "express" {
		out.Total += expressFee
	}
	return nil, out, nil
}

type orderRef struct {
	OrderID string `json:"order_id"`
}

const orderRefSchema = `{"type": "object", "properties": {
	"order_id": {"type": "string", "title": "Order ID", "default": "ORD-1042", "description": "From the receipt."}
}}`

func addTrackParcel(server *mcp.Server) {
	mcp.AddTool(server, &mcp.Tool{
		Name:        "track_parcel",
		Title:       "Track a parcel",
		Description: "Ask the carrier where an order is. The carrier is always down, to show what a tool error looks like.",
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(true)},
		InputSchema: schema(orderRefSchema),
	}, func(_ context.Context, _ *mcp.CallToolRequest, in orderRef) (*mcp.CallToolResult, any, error) {
		result := textResult(fmt.Sprintf("Could not track %s: the carrier's service is unavailable.", in.OrderID))
		result.IsError = true
		return result, nil, nil
	})
}
