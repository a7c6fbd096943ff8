// Command go is the suite's server on the Go SDK.
package main

import (
	"context"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type order struct {
	SKU      string             `json:"sku"`
	Quantity int                `json:"quantity"`
	Size     string             `json:"size"`
	To       address            `json:"to"`
	Tags     []string           `json:"tags"`
	Extras   map[string]float64 `json:"extras"`
	Note     *string            `json:"note,omitempty"`
}

type address struct {
	City  string `json:"city"`
	Floor *int   `json:"floor,omitempty"`
}

type receipt struct {
	SKU      string `json:"sku"`
	Quantity int    `json:"quantity"`
}

type libraryTypes struct {
	Values struct {
		Lasts    time.Duration  `json:"lasts"`
		Small    int8           `json:"small"`
		Large    uint64         `json:"large"`
		Blob     []byte         `json:"blob"`
		Pair     [2]int         `json:"pair"`
		Anything map[string]any `json:"anything"`
		Home     *address       `json:"home"`
	} `json:"values"`
}

type signature struct {
	Name   string `json:"name"`
	Copies int    `json:"copies,omitempty"`
}

var cancellations atomic.Int32

func main() {
	server := mcp.NewServer(&mcp.Implementation{Name: "go", Version: "1"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "order", Description: "Takes the common kinds of field.", InputSchema: orderSchema()}, takeOrder)
	mcp.AddTool(server, &mcp.Tool{Name: "parse", Description: "Takes the library's own types."}, parse)
	mcp.AddTool(server, &mcp.Tool{Name: "sign", Description: "Asks the user to fill in a form."}, sign)
	mcp.AddTool(server, &mcp.Tool{Name: "draft", Description: "Asks the client's model for a reply."}, draft)
	mcp.AddTool(server, &mcp.Tool{Name: "hold", Description: "Reports progress, and waits to be cancelled."}, hold)
	mcp.AddTool(server, &mcp.Tool{Name: "cancelled", Description: "Counts the calls that were cancelled."}, cancelled)
	if slices.Contains(os.Args, "http") {
		log.Fatal(serveHTTP(server))
	}
	if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}

func serveHTTP(server *mcp.Server) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Printf("http://%s\n", listener.Addr())
	serverFor := func(*http.Request) *mcp.Server { return server }
	// The SDK speaks 2026 only without sessions, and asks older clients questions only with them.
	stateless := mcp.NewStreamableHTTPHandler(serverFor, &mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true})
	stateful := mcp.NewStreamableHTTPHandler(serverFor, nil)
	return http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Protocol-Version") >= "2026-07-28" {
			stateless.ServeHTTP(w, r)
		} else {
			stateful.ServeHTTP(w, r)
		}
	}))
}

func schemaOf[T any]() *jsonschema.Schema {
	schema, err := jsonschema.For[T](nil)
	if err != nil {
		log.Fatal(err)
	}
	return schema
}

// orderSchema adds what a struct's tags cannot say.
func orderSchema() *jsonschema.Schema {
	schema := schemaOf[order]()
	schema.Properties["sku"].Pattern = "^[A-Z]{3}-[0-9]{3}$"
	schema.Properties["quantity"].Minimum = new(5.0)
	schema.Properties["quantity"].Maximum = new(99.0)
	schema.Properties["size"].Enum = []any{"small", "large"}
	return schema
}

func say(format string, values ...any) (*mcp.CallToolResult, any, error) {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: fmt.Sprintf(format, values...)}}}, nil, nil
}

func ask(question mcp.InputRequest) (*mcp.CallToolResult, any, error) {
	return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"question": question}}, nil, nil
}

func takeOrder(_ context.Context, _ *mcp.CallToolRequest, in order) (*mcp.CallToolResult, receipt, error) {
	return nil, receipt{in.SKU, in.Quantity}, nil
}

func parse(context.Context, *mcp.CallToolRequest, libraryTypes) (*mcp.CallToolResult, any, error) {
	return say("parsed")
}

func sign(_ context.Context, req *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
	answer, answered := req.Params.InputResponses["question"].(*mcp.ElicitResult)
	if !answered {
		form := schemaOf[signature]()
		form.Properties["copies"].Default = []byte("2")
		return ask(&mcp.ElicitParams{Message: "Who signs?", RequestedSchema: form})
	}
	if answer.Action != "accept" {
		return say("%s", answer.Action)
	}
	return say("%v %v", answer.Content["name"], answer.Content["copies"])
}

func draft(_ context.Context, req *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
	if reply, answered := req.Params.InputResponses["question"].(*mcp.CreateMessageWithToolsResult); answered {
		return &mcp.CallToolResult{Content: reply.Content}, nil, nil
	}
	return ask(&mcp.CreateMessageParams{Messages: []*mcp.SamplingMessage{{Role: "user", Content: &mcp.TextContent{Text: "Name a tea."}}}, MaxTokens: 9})
}

func hold(ctx context.Context, req *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
	progress := &mcp.ProgressNotificationParams{ProgressToken: req.Params.GetProgressToken(), Progress: 1, Total: 2, Message: "holding"}
	if err := req.Session.NotifyProgress(ctx, progress); err != nil {
		return nil, nil, err
	}
	<-ctx.Done()
	cancellations.Add(1)
	return nil, nil, ctx.Err()
}

func cancelled(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
	return say("%d", cancellations.Load())
}
