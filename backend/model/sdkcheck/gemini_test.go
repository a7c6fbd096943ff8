package sdkcheck

import (
	"encoding/base64"
	"encoding/json"
	"testing"

	"google.golang.org/genai"

	"patchbay/backend/model"
	"patchbay/backend/modeltest"
)

func TestGemini(t *testing.T) { agree(t, geminiSDK, ours(model.Gemini, "/v1beta")) }

func geminiSDK(t *testing.T, url string) heard {
	// The SDK's default is v1, which lacks the -latest aliases and some previews.
	options := genai.HTTPOptions{BaseURL: url, APIVersion: "v1beta"}
	sdk, err := genai.NewClient(t.Context(), &genai.ClientConfig{APIKey: modeltest.Key, Backend: genai.BackendGeminiAPI, HTTPOptions: options})
	must(t, err)
	pixels, err := base64.StdEncoding.DecodeString(image)
	must(t, err)
	contents := []*genai.Content{genai.NewContentFromParts([]*genai.Part{genai.NewPartFromBytes(pixels, "image/png"), genai.NewPartFromText(question)}, genai.RoleUser)}
	config := &genai.GenerateContentConfig{
		SystemInstruction: genai.NewContentFromText(system, genai.RoleUser),
		Tools:             []*genai.Tool{{FunctionDeclarations: []*genai.FunctionDeclaration{{Name: "add", Description: description, ParametersJsonSchema: json.RawMessage(schema)}}}},
		ToolConfig:        &genai.ToolConfig{FunctionCallingConfig: &genai.FunctionCallingConfig{Mode: genai.FunctionCallingConfigModeAny}},
		MaxOutputTokens:   maxTokens,
		Temperature:       new(float32(temperature)),
		StopSequences:     []string{stop},
	}
	ask := func() (got heard, calls []*genai.Part) {
		for chunk, err := range sdk.Models.GenerateContentStream(t.Context(), modeltest.ID, contents, config) {
			must(t, err)
			if usage := chunk.UsageMetadata; usage != nil {
				got.Usage = model.Usage{Input: int(usage.PromptTokenCount), Output: int(usage.CandidatesTokenCount)}
			}
			for _, part := range chunk.Candidates[0].Content.Parts {
				if call := part.FunctionCall; call != nil {
					arguments, err := json.Marshal(call.Args)
					must(t, err)
					got.Calls = append(got.Calls, model.ToolCall{ID: call.ID, Name: call.Name, Arguments: string(arguments)})
					calls = append(calls, part)
				} else if !part.Thought {
					got.Text += part.Text
				}
			}
		}
		return got, calls
	}
	got, calls := ask()
	contents = append(contents,
		genai.NewContentFromParts(append([]*genai.Part{genai.NewPartFromText(got.Text)}, calls...), genai.RoleModel),
		genai.NewContentFromParts([]*genai.Part{
			genai.NewPartFromFunctionResponse("add", map[string]any{"output": sum}),
			genai.NewPartFromFunctionResponse("add", map[string]any{"error": complaint}),
		}, genai.RoleUser),
	)
	ask()
	return got
}
