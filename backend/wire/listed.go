package wire

// ListedFor maps the method of a list to the method that calls its entries by name.
var ListedFor = map[string]string{"tools/list": CallTool, "prompts/list": GetPrompt}
