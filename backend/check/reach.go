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

// reachOf takes the words of the tool's name, and its arguments' names as plainName gives them.
func reachOf(d *registry.Definition, words, arguments []string) reach {
	// A description opens with the verb, where the name has none.
	opening, _, _ := strings.Cut(strings.TrimSpace(d.Description), " ")
	verbs := append(slices.Clip(words), strings.ToLower(opening))
	return reach{
		runsCode:    codeArguments.anyIn(arguments) && (runningVerbs.anyIn(verbs) || shells.anyIn(words)),
		writesFiles: !d.ReadOnly && writingVerbs.anyIn(verbs) && (fileWords.anyIn(words) || fileArguments.anyIn(arguments)),
		usesNetwork: slices.Contains(d.Hints, "open-world") || networkWords.anyIn(words) || networkArguments.anyIn(arguments),
	}
}

// plainName gives file_path and filePath one spelling.
func plainName(argument string) string { return strings.ToLower(strings.ReplaceAll(argument, "_", "")) }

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
			findings = append(findings, found(toolReach, AboutServer, subject, message))
		}
	}
	summarize("run code", func(r reach) bool { return r.runsCode })
	summarize("write files", func(r reach) bool { return r.writesFiles })
	summarize("reach the network", func(r reach) bool { return r.usesNetwork })
	return findings
}
