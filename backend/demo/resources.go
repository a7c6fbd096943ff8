package demo

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	productPrefix   = "shop://products/"
	productTemplate = productPrefix + "{sku}"
	salesURI        = "shop://reports/sales.csv"
)

const brewingGuide = `# Brewing guide

Use 3 g of leaf for each 200 ml of **fresh** water.

| Tea | Water | Time |
|---|---|---|
| Green | 75 °C | 2 min |
| Oolong | 90 °C | 3 min |
| Black | 95 °C | 4 min |
| Herbal | 100 °C | 6 min |
`

func addResources(server *mcp.Server) {
	addText(server, &mcp.Resource{
		URI: "shop://guides/brewing.md", Name: "brewing.md", Title: "Brewing guide", MIMEType: "text/markdown",
		Description: "Water and time for each kind of tea.",
	}, func() string { return brewingGuide })
	addText(server, &mcp.Resource{
		URI: salesURI, Name: "sales.csv", Title: "Weekly sales", MIMEType: "text/csv",
		Description: "The figures behind sales_chart.",
	}, salesCSV)
	addText(server, &mcp.Resource{
		URI: kettleURI, Name: "kettle", Title: "Tasting room kettle", MIMEType: "application/json",
		Description: "Its temperature changes every second. Subscribe to follow it.",
	}, kettleReading)
	server.AddResourceTemplate(&mcp.ResourceTemplate{
		URITemplate: productTemplate, Name: "product", Title: "Product", MIMEType: "application/json",
		Description: "One product, by its SKU.",
	}, readProduct)
}

func addText(server *mcp.Server, resource *mcp.Resource, text func() string) {
	server.AddResource(resource, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: resource.URI, MIMEType: resource.MIMEType, Text: text()}}}, nil
	})
}

func salesCSV() string {
	var csv strings.Builder
	csv.WriteString("week,orders\n")
	for week, orders := range weeklySales {
		fmt.Fprintf(&csv, "%d,%d\n", week+1, orders)
	}
	return csv.String()
}

func readProduct(_ context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	p, err := findProduct(strings.TrimPrefix(req.Params.URI, productPrefix))
	if err != nil {
		return nil, mcp.ResourceNotFoundError(req.Params.URI)
	}
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{p.resource()}}, nil
}

func (p product) resource() *mcp.ResourceContents {
	text, _ := json.Marshal(p) // plain fields always encode
	return &mcp.ResourceContents{URI: productPrefix + p.SKU, MIMEType: "application/json", Text: string(text)}
}

// salesLink points to the sales report, in words for a revision that has no links.
func salesLink(revision string) mcp.Content {
	if revision < "2025-06-18" {
		return &mcp.TextContent{Text: "The figures are in " + salesURI + "."}
	}
	return &mcp.ResourceLink{URI: salesURI, Name: "sales.csv", Description: "The figures behind the chart.", MIMEType: "text/csv"}
}
