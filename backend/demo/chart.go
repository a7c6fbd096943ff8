package demo

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// weeklySales is in orders a week, oldest first.
var weeklySales = []int{41, 48, 45, 57, 52, 66, 71, 64, 78, 85, 81, 96}

type period struct {
	Weeks int `json:"weeks"`
}

func addSalesChart(server *mcp.Server) {
	mcp.AddTool(server, &mcp.Tool{
		Name:        "sales_chart",
		Title:       "Chart the sales",
		Description: "Draw the orders of recent weeks as a bar chart (a PNG image), with a link to the figures.",
		Annotations: readOnly(),
		InputSchema: schema(`{"type": "object", "properties": {
			"weeks": {"type": "integer", "minimum": 2, "maximum": 12, "default": 12}
		}}`),
	}, salesChart)
}

func salesChart(_ context.Context, req *mcp.CallToolRequest, in period) (*mcp.CallToolResult, any, error) {
	sales := weeklySales[len(weeklySales)-in.Weeks:]
	var picture bytes.Buffer
	if err := png.Encode(&picture, barChart(sales)); err != nil {
		return nil, nil, err
	}
	result := textResult(fmt.Sprintf("Orders went from %d to %d a week over %d weeks.", sales[0], sales[len(sales)-1], in.Weeks))
	result.Content = append(result.Content, &mcp.ImageContent{MIMEType: "image/png", Data: picture.Bytes()}, salesLink(req.ProtocolVersion()))
	return result, nil, nil
}

func barChart(values []int) image.Image {
	const width, height, margin, gridLines = 528, 264, 24, 4
	canvas := image.NewRGBA(image.Rect(0, 0, width, height))
	fill := func(area image.Rectangle, r, g, b uint8) {
		draw.Draw(canvas, area, image.NewUniform(color.RGBA{R: r, G: g, B: b, A: 0xff}), image.Point{}, draw.Src)
	}
	fill(canvas.Bounds(), 0xfa, 0xf8, 0xf3)
	plot := canvas.Bounds().Inset(margin)
	for line := range gridLines + 1 {
		y := plot.Max.Y - line*plot.Dy()/gridLines
		fill(image.Rect(plot.Min.X, y, plot.Max.X, y+1), 0xe4, 0xe0, 0xd5)
	}
	slot, tallest := plot.Dx()/len(values), slices.Max(values)
	for i, value := range values {
		left, top := plot.Min.X+i*slot, plot.Max.Y-value*plot.Dy()/tallest
		fill(image.Rect(left+slot/6, top, left+slot-slot/6, plot.Max.Y), 0x4f, 0x8a, 0x6b)
	}
	return canvas
}
