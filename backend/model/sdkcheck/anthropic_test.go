package sdkcheck

import (
	"encoding/json"
	"testing"

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/option"
	"github.com/anthropics/anthropic-sdk-go/packages/param"

	"patchbay/backend/model"
	"patchbay/backend/modeltest"
)

func TestAnthropic(t *testing.T) { agree(t, anthropicSDK, ours(model.Anthropic, "/v1")) }

func anthropicSDK(t *testing.T, url string) heard {
	service := anthropic.NewMessageService(option.WithBaseURL(url), option.WithAPIKey(modeltest.Key))
	tool := anthropic.ToolParam{Name: "add", Description: anthropic.String(description), InputSchema: param.Override[anthropic.ToolInputSchemaParam](json.RawMessage(schema))}
	params := anthropic.MessageNewParams{
		Model:         modeltest.ID,
		System:        []anthropic.TextBlockParam{{Text: system}},
		Messages:      []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewImageBlockBase64("image/png", image), anthropic.NewTextBlock(question))},
		Tools:         []anthropic.ToolUnionParam{{OfTool: &tool}},
		ToolChoice:    anthropic.ToolChoiceUnionParam{OfAny: &anthropic.ToolChoiceAnyParam{}},
		MaxTokens:     maxTokens,
		Temperature:   anthropic.Float(temperature),
		StopSequences: []string{stop},
	}
	ask := func() (whole anthropic.Message) {
		stream := service.NewStreaming(t.Context(), params)
		defer stream.Close()
		for stream.Next() {
			must(t, whole.Accumulate(stream.Current()))
		}
		must(t, stream.Err())
		return whole
	}
	reply := ask()
	got := heard{Usage: model.Usage{Input: int(reply.Usage.InputTokens), Output: int(reply.Usage.OutputTokens)}}
	for _, block := range reply.Content {
		got.Text += block.Text
		if block.Type == "tool_use" {
			got.Calls = append(got.Calls, model.ToolCall{ID: block.ID, Name: block.Name, Arguments: string(block.Input)})
		}
	}
	good := anthropic.NewToolResultBlock(got.Calls[0].ID, sum, false)
	good.OfToolResult.IsError = param.Opt[bool]{} // false is the default
	params.Messages = append(params.Messages, reply.ToParam(), anthropic.NewUserMessage(good, anthropic.NewToolResultBlock(got.Calls[1].ID, complaint, true)))
	ask()
	return got
}
