package hosts

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// roots are the members that hosts keep their servers in.
var roots = []string{"mcpServers", "servers", "mcp.servers", "context_servers", "mcp_servers", "extensions"}

func readDocument(document gjson.Result) (entries []Entry) {
	for key, value := range document.ForEach {
		switch {
		case slices.Contains(roots, key.Str):
			entries = append(entries, readList(value, key.Str != "extensions" || value.IsObject(), document)...)
		case key.Str == "mcp" && value.Get("servers").Exists():
			entries = append(entries, readList(value.Get("servers"), true, value)...)
		case key.Str == "mcp" && !launchable(value):
			entries = append(entries, readList(value, false, document)...)
		case key.Str == "projects":
			for folder, project := range value.ForEach {
				for _, entry := range readList(project.Get("mcpServers"), true, project) {
					entry.Server.Folder = folder.Str
					entries = append(entries, entry)
				}
			}
		}
	}
	if entries != nil {
		return entries
	}
	if listing := cmp.Or(document.Get("server").Raw, document.Raw); isListing(gjson.Parse(listing)) {
		return readListing(gjson.Parse(listing))
	}
	if launchable(document) {
		return []Entry{readEntry(document.Get("name").Str, document)}
	}
	return readList(document, false, document)
}

// readList reads a map or a list of entries. Where it is not surely one of
// servers, what does not look like a server is passed over in silence.
func readList(list gjson.Result, surely bool, parent gjson.Result) (entries []Entry) {
	if list.Type != gjson.JSON {
		return nil
	}
	inputs, beside := inputsOf(parent.Get("inputs")), fileWide(parent)
	for key, value := range list.ForEach {
		switch {
		case isListing(value.Get("server")):
			entries = append(entries, readListing(value.Get("server"))...)
		case surely || launchable(value) || value.Get("enabled").IsBool():
			entry := readEntry(cmp.Or(key.Str, value.Get("name").Str, value.Get("uses").Str), value)
			describeInputs(&entry.Server, inputs)
			entry.noteLeft("These settings of its file", beside[entry.Server.Transport])
			entries = append(entries, entry)
		}
	}
	return entries
}

// inputsOf returns VS Code's "inputs" by their placeholders.
func inputsOf(list gjson.Result) map[string]gjson.Result {
	inputs := map[string]gjson.Result{}
	for _, input := range list.Array() {
		inputs["${input:"+input.Get("id").Str+"}"] = input
	}
	return inputs
}

// VS Code has no mark for an input that may stay empty, so authors say it in words.
var (
	saysOptional = wire.Pattern(`(?i)\boptional\b|\bleave (it |this )?(empty|blank)\b`)
	saysRequired = wire.Pattern(`(?i)\b(not|non)[ -]optional\b|(not|n't|never) leave\b|\b(required|mandatory)\b`)
	notAlways    = wire.Pattern(`(?i)(\bnot|n't|\bonly) (required|mandatory)\b|\brequired (only|if|when)\b`)
)

func mayStayEmpty(input gjson.Result) bool {
	description := input.Get("description").Str
	if saysRequired().MatchString(notAlways().ReplaceAllString(description, "")) {
		return false
	}
	return input.Get("default").Raw == `""` || saysOptional().MatchString(description)
}

// describeInputs takes what VS Code's "inputs" say of the gaps that a server has.
func describeInputs(server *config.Server, described map[string]gjson.Result) {
	if len(described) == 0 {
		return
	}
	for _, gap := range server.WithGaps().Inputs {
		if input, ok := described[gap.Placeholder]; ok {
			gap.Description, gap.Value = input.Get("description").Str, text(input.Get("default"))
			gap.Choices = xslices.Map(input.Get("options").Array(), func(option gjson.Result) string { return cmp.Or(option.Get("value").Str, text(option)) })
			gap.Optional = mayStayEmpty(input)
			gap.Offered = gap.Optional || gap.Value != ""
			server.AddInput(gap, input.Get("password").Bool())
		}
	}
}
