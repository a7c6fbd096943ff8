package history

import (
	"cmp"
	"slices"
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

// Command returns the command line that makes the same call. Secrets appear as masks.
func (h *History) Command(request pool.Request) string {
	masker := h.masks(request.Server).ForRequests()(request).With(h.servers.RecallAtHand())
	mask := masker.Tagged
	verb, operands := "send", []string{request.Server, request.Method, wire.OneLine(request.Arguments)}
	var options []string
	pipe := ""
	switch {
	case request.Method == pool.RawMethod && (request.Arguments == "-" || strings.HasPrefix(request.Arguments, "@")):
		// As an operand, this text would name a file to send.
		options, operands = []string{"--raw"}, []string{request.Server, "-"}
		pipe = config.JoinWords([]string{"printf", "%s", mask(request.Arguments)}) + " | "
	case request.Method == pool.RawMethod:
		options, operands = []string{"--raw"}, []string{request.Server, request.Arguments}
	case request.Composed():
		operands = slices.DeleteFunc(operands, func(operand string) bool { return operand == "" })
	case request.Kind() == registry.Tool || request.Kind() == registry.Prompt:
		verb, operands = map[string]string{wire.CallTool: "call", wire.GetPrompt: "prompt"}[request.Method], []string{request.Server, request.Name}
		if arguments := wire.OneLine(request.Arguments); arguments != "" && arguments != "{}" {
			options = []string{"--args", arguments}
		}
	default:
		uri, _ := request.URI()
		if verb, operands = "read", []string{request.Server, cmp.Or(uri, request.Name)}; request.Method == wire.Subscribe {
			options = []string{"--watch"}
		}
	}
	if request.Meta != "" {
		options = append(options, "--meta", wire.OneLine(request.Meta))
	}
	if request.AsTask {
		options = append(options, "--task")
	}
	if ref := h.servers.Named(request.Server); ref.Origin == servers.InProject {
		if h.servers.Called(ref.Name).ID == ref.ID { // else the short name would reach a saved server
			operands[0] = ref.Name
		}
		if ref.Environment != "" {
			options = append(options, "-e", ref.Environment)
		}
	}
	words := slices.Concat([]string{"patchbay", verb}, operands, options)
	if strings.HasPrefix(operands[1], "-") {
		words = slices.Concat([]string{"patchbay", verb}, options, []string{"--"}, operands)
	}
	for i, word := range words {
		words[i] = mask(word)
	}
	return config.Pasteable(pipe + config.JoinWords(words))
}
