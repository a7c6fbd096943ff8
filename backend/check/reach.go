package check

import (
	"fmt"
	"slices"
	"strings"

	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

// reach is what a tool seems to do beyond its server, going by its definition.
type reach struct{ runsCode, writesFiles, usesNetwork bool }

var (
	runningVerbs  = vocabulary{"run", "runs", "exec", "execute", "executes", "eval", "evaluate", "evaluates"}
	shells        = vocabulary{"bash", "shell", "powershell", "exec", "repl"}
	codeArguments = vocabulary{"command", "cmd", "code", "script", "function", "javascript"}

	writingVerbs  = vocabulary{"write", "edit", "create", "save", "move", "copy", "rename", "delete", "remove", "append", "patch", "export", "download"}
	fileWords     = vocabulary{"file", "files", "directory", "folder"}
	fileArguments = vocabulary{"path", "filepath", "filename", "outputpath", "outputfile", "outputdir", "savepath"}

	networkWords     = vocabulary{"http", "web", "download", "crawl", "scrape", "navigate"}
	networkArguments = vocabulary{"url", "urls"}
)

// reachOf takes the words of the tool's name.
func reachOf(d *registry.Definition, words []string, takes arguments) reach {
	// A description opens with the verb, where the name has none.
	opening, _, _ := strings.Cut(strings.TrimSpace(d.Description), " ")
	verbs := append(slices.Clip(words), strings.ToLower(opening))
	searchesWeb := strings.HasPrefix(strings.ToLower(d.Description), "search the web")
	return reach{
		runsCode:    takes.code && (runningVerbs.anyIn(verbs) || shells.anyIn(words)),
		writesFiles: takes.fileToSave || !d.ReadOnly && writingVerbs.anyIn(verbs) && (fileWords.anyIn(words) || takes.file),
		usesNetwork: slices.Contains(d.Hints, "open-world") || networkWords.anyIn(words) || takes.url || searchesWeb,
	}
}

// arguments is what a tool takes that bears on its reach.
type arguments struct{ code, file, fileToSave, url bool }

func (a *arguments) note(name, description string) {
	name = strings.ToLower(strings.ReplaceAll(name, "_", "")) // file_path and filePath alike
	a.code = a.code || slices.Contains(codeArguments, name)
	a.url = a.url || slices.Contains(networkArguments, name)
	if slices.Contains(fileArguments, name) {
		a.file = a.file || name != "filename" // which is as often a file to read, such as a manifest
		a.fileToSave = a.fileToSave || strings.Contains(strings.ToLower(description), "to save")
	}
}

// summarizeReach returns a finding for each kind of reach that some tool has.
func summarizeReach(list *registry.List, verdicts []verdict) (findings []Finding) {
	summarize := func(subject string, has func(reach) bool) {
		var names []string
		for i, tool := range list.Definitions {
			if has(verdicts[i].reach) && tool.Name != "" {
				names = append(names, wire.Clip(tool.Name, longestToolName))
			}
		}
		const shown = 12
		message := strings.Join(names[:min(len(names), shown)], ", ")
		if len(names) > shown {
			message += fmt.Sprintf(" and %d more", len(names)-shown)
		}
		if names != nil {
			findings = append(findings, Found(toolReach, AboutServer, subject, message))
		}
	}
	summarize("run code", func(r reach) bool { return r.runsCode })
	summarize("write files", func(r reach) bool { return r.writesFiles })
	summarize("reach the network", func(r reach) bool { return r.usesNetwork })
	return findings
}
