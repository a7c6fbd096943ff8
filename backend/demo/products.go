package demo

import (
	"context"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"patchbay/backend/xslices"
)

type product struct {
	SKU      string  `json:"sku"`
	Name     string  `json:"name"`
	Category string  `json:"category"`
	Price    float64 `json:"price"`
	Stock    int     `json:"stock"`
}

var products = []product{
	{"TEA-101", "Sencha, first flush", "green", 14.5, 42},
	{"TEA-102", "Jasmine pearls", "green", 18, 17},
	{"TEA-201", "Assam breakfast", "black", 9.75, 120},
	{"TEA-202", "Smoked lapsang", "black", 12.25, 0},
	{"TEA-301", "High mountain oolong", "oolong", 24, 8},
	{"TEA-401", "Rooibos with vanilla", "herbal", 8.5, 64},
	{"POT-001", "Cast iron teapot", "teaware", 58, 5},
}

func findProduct(sku string) (product, error) {
	for _, p := range products {
		if p.SKU == sku {
			return p, nil
		}
	}
	return product{}, fmt.Errorf("no product has the SKU %q; search_products lists them", sku)
}

type search struct {
	Query    string   `json:"query"`
	Category string   `json:"category"`
	MaxPrice *float64 `json:"max_price"`
	InStock  bool     `json:"in_stock"`
	Limit    int      `json:"limit"`
}

func (s search) matches(p product) bool {
	return strings.Contains(strings.ToLower(p.Name), strings.ToLower(s.Query)) &&
		(s.Category == "" || s.Category == p.Category) &&
		(s.MaxPrice == nil || p.Price <= *s.MaxPrice) &&
		(!s.InStock || p.Stock > 0)
}

type searchResult struct {
	Total    int       `json:"total" jsonschema:"How many products match, before the limit."`
	Products []product `json:"products"`
}

func addSearchProducts(server *mcp.Server) {
	mcp.AddTool(server, &mcp.Tool{
		Name:        "search_products",
		Title:       "Search products",
		Description: "Find teas and teaware by name, category and price. With no filter, lists everything.",
		Annotations: readOnly(),
		InputSchema: schema(`{"type": "object", "properties": {
			"query": {"type": "string", "description": "Part of a product's name."},
			"category": {"type": "string", "enum": ["green", "black", "oolong", "herbal", "teaware"]},
			"max_price": {"type": "number", "minimum": 0, "description": "In euros."},
			"in_stock": {"type": "boolean", "default": false, "description": "Leave out what is sold out."},
			"limit": {"type": "integer", "minimum": 1, "maximum": 50, "default": 10}
		}}`),
	}, searchProducts)
}

func searchProducts(_ context.Context, _ *mcp.CallToolRequest, in search) (*mcp.CallToolResult, searchResult, error) {
	found := xslices.Filter(products, in.matches)
	return nil, searchResult{Total: len(found), Products: found[:min(in.Limit, len(found))]}, nil
}
