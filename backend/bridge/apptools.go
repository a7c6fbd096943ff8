package bridge

import (
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"

	"patchbay/backend/apphost"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/schema"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

const mostAppParts = 50

// AppResult is the answer of a tool that an app has registered.
type AppResult struct {
	IsError bool      `json:"isError"`
	Parts   []AppPart `json:"parts"`
}

// AppPart is a text, or an image as a data: address.
type AppPart struct {
	Text  string `json:"text"`
	Image string `json:"image"`
}

// AppTools returns the tools that an app has registered.
func (a *API) AppTools(id string) (tools []OfferedTool, err error) {
	err = a.withApp(id, func(app *apphost.App) { tools = xslices.Map(app.Tools().Definitions, offeredTool) })
	return notNil(tools), err
}

// CallAppTool calls one of them, and waits for its answer.
func (a *API) CallAppTool(id, name, arguments string) (AppResult, error) {
	app, err := a.core.Apps.Get(id)
	if err != nil {
		return AppResult{}, err
	}
	result, err := app.CallTool(a.ctx, name, arguments)
	if err != nil {
		return AppResult{}, err
	}
	blocks := result.Get("content").Array()
	parts := xslices.Map(blocks[:min(len(blocks), mostAppParts)], appPart)
	if len(blocks) > mostAppParts {
		parts = append(parts, AppPart{Text: "…"})
	}
	if structured := result.Get("structuredContent"); structured.Exists() {
		parts = append(parts, jsonPart(structured))
	}
	return AppResult{IsError: result.Get("isError").Bool(), Parts: notNil(parts)}, nil
}

// CancelAppCalls ends the calls to an app's tools.
func (a *API) CancelAppCalls(id string) error {
	return a.withApp(id, func(app *apphost.App) { app.CancelCalls() })
}

var rasterImage = wire.Pattern(`^image/(png|jpeg|gif|webp)$`)

func appPart(block gjson.Result) AppPart {
	switch kind, mimeType := block.Get("type").Str, block.Get("mimeType").Str; {
	case kind == "text":
		return AppPart{Text: wire.Clip(block.Get("text").Str, longestText)}
	case kind == "image" && rasterImage().MatchString(mimeType):
		return AppPart{Image: "data:" + mimeType + ";base64," + block.Get("data").Str}
	}
	return jsonPart(block)
}

func jsonPart(value gjson.Result) AppPart {
	// Clipped first, since indenting deep JSON multiplies its size.
	if len(value.Raw) > longestText {
		return AppPart{Text: wire.Clip(value.Raw, longestText)}
	}
	return AppPart{Text: wire.Clip(strings.TrimSpace(string(pretty.Pretty([]byte(value.Raw)))), longestText)}
}

func (a *API) appToolSchema(id, name string) ([]byte, error) {
	app, err := a.core.Apps.Get(id)
	if err != nil {
		return nil, err
	}
	tool := app.Tools().Find(name)
	if tool == nil {
		return nil, reject.NotFound("the app has no tool called %q", name)
	}
	return []byte(tool.InputSchema), nil
}

func offeredTool(tool *registry.Definition) OfferedTool {
	return OfferedTool{Name: tool.Name, Description: wire.Clip(tool.Description, longestText), Shape: schema.Resolve([]byte(tool.InputSchema))}
}
