package sdkcheck

import (
	"encoding/json"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"patchbay/backend/model"
	"patchbay/backend/modeltest"
)

func TestOpenAI(t *testing.T) { agree(t, openAISDK, ours(model.OpenAI, "/v1")) }

func openAISDK(t *testing.T, url string) heard {
	// Unlike a client, a service reads nothing from the environment.
	service := openai.NewChatCompletionService(option.WithBaseURL(url+"/v1"), option.WithAPIKey(modeltest.Key))
	function := openai.FunctionDefinitionParam{Name: "add", Description: openai.String(description)}
	must(t, json.Unmarshal([]byte(schema), &function.Parameters))
	params := openai.ChatCompletionNewParams{
		Model: modeltest.ID,
		Messages: []openai.ChatCompletionMessageParamUnion{
			openai.SystemMessage(system),
			openai.UserMessage([]openai.ChatCompletionContentPartUnionParam{
				openai.ImageContentPart(openai.ChatCompletionContentPartImageImageURLParam{URL: "data:image/png;base64," + image}),
				openai.TextContentPart(question),
			}),
		},
		Tools:         []openai.ChatCompletionToolUnionParam{openai.ChatCompletionFunctionTool(function)},
		ToolChoice:    openai.ChatCompletionToolChoiceOptionUnionParam{OfAuto: openai.String("required")},
		MaxTokens:     openai.Int(maxTokens),
		Temperature:   openai.Float(temperature),
		Stop:          openai.ChatCompletionNewParamsStopUnion{OfStringArray: []string{stop}},
		StreamOptions: openai.ChatCompletionStreamOptionsParam{IncludeUsage: openai.Bool(true)},
	}
	ask := func() (whole openai.ChatCompletionAccumulator) {
		stream := service.NewStreaming(t.Context(), params)
		defer stream.Close()
		for stream.Next() {
			whole.AddChunk(stream.Current())
		}
		must(t, stream.Err())
		return whole
	}
	reply := ask()
	message := reply.Choices[0].Message
	said := message.ToParam()
	// OpenAI itself sends no reasoning, so its SDK has no member for it.
	said.OfAssistant.SetExtraFields(map[string]any{"reasoning_content": turn.Reasoning})
	params.Messages = append(params.Messages, said, openai.ToolMessage(sum, message.ToolCalls[0].ID), openai.ToolMessage("Error: "+complaint, message.ToolCalls[1].ID))
	ask()

	got := heard{Text: message.Content, Usage: model.Usage{Input: int(reply.Usage.PromptTokens), Output: int(reply.Usage.CompletionTokens)}}
	for _, call := range message.ToolCalls {
		got.Calls = append(got.Calls, model.ToolCall{ID: call.ID, Name: call.Function.Name, Arguments: call.Function.Arguments})
	}
	return got
}
