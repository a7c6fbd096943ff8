package demo

import (
	"context"
	"fmt"
	"os"
	"time"

	"patchbay/backend/platform"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const lowStock = 10

type stocktake struct {
	Shelves int `json:"shelves"`
	DelayMs int `json:"delay_ms"`
}

func addSyncInventory(server *mcp.Server) {
	mcp.AddTool(server, &mcp.Tool{
		Name:        "sync_inventory",
		Title:       "Sync the inventory",
		Description: "Count the warehouse shelf by shelf, with progress and log messages on the way. Can be cancelled.",
		Annotations: writes(false),
		InputSchema: schema(`{"type": "object", "properties": {
			"shelves": {"type": "integer", "minimum": 1, "maximum": 100000, "default": 7},
			"delay_ms": {"type": "integer", "title": "Delay", "minimum": 0, "maximum": 600000, "default": 400,
				"description": "Milliseconds that each shelf takes."}
		}}`),
	}, syncInventory)
}

func syncInventory(ctx context.Context, req *mcp.CallToolRequest, in stocktake) (*mcp.CallToolResult, any, error) {
	units := 0
	for shelf := range in.Shelves {
		p := products[shelf%len(products)]
		if err := reportShelf(ctx, req, p, shelf+1, in.Shelves); err != nil {
			return nil, nil, err
		}
		if !platform.Pause(ctx, time.Duration(in.DelayMs)*time.Millisecond) {
			// The client no longer listens to this call, so stderr is the only place left to say so.
			fmt.Fprintf(os.Stderr, "sync_inventory: cancelled at shelf %d\n", shelf+1)
			return nil, nil, ctx.Err()
		}
		units += p.Stock
	}
	return textResult(fmt.Sprintf("Counted %d units on %d shelves.", units, in.Shelves)), nil, nil
}

func reportShelf(ctx context.Context, req *mcp.CallToolRequest, p product, shelf, shelves int) error {
	if token := req.Params.GetProgressToken(); token != nil {
		err := req.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
			ProgressToken: token,
			Progress:      float64(shelf),
			Total:         float64(shelves),
			Message:       fmt.Sprintf("Counting shelf %d", shelf),
		})
		if err != nil {
			return err
		}
	}
	entry := &mcp.LoggingMessageParams{Logger: "inventory", Level: "info", Data: fmt.Sprintf("%s: %d in stock", p.Name, p.Stock)}
	if p.Stock < lowStock {
		entry.Level = "warning"
	}
	return req.Session.Log(ctx, entry)
}
