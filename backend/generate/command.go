package generate

import (
	"strings"

	"mvdan.cc/sh/v3/shell"

	"patchbay/backend/config"
)

// A header's command says how to generate a namespace again, and so where it came from.
const (
	commandStart = "patchbay generate "
	commandEnd   = " --out <this folder>"
)

// command returns the command line that repeats the generation.
func (plan Generation) command() string {
	var words []string
	for _, origin := range plan.Origins {
		if origin.Operand != "" {
			words = append(words, origin.Operand)
		} else {
			words = append(words, "--from", portablePath(origin.File, plan.Folder))
		}
	}
	if path := plan.configPath(); path != "" {
		words = append(words, "--config", path)
	}
	if plan.Namespace != "" {
		words = append(words, "--namespace", plan.Namespace)
	}
	for _, glob := range plan.Only {
		words = append(words, "--only", glob)
	}
	line := commandStart + config.JoinWords(words) + commandEnd
	// The header is committed, and a flag's value may be a secret or a path on one machine.
	if len(plan.Flags) > 0 {
		line += " <your --" + strings.Join(plan.Flags, ", --") + ">"
	}
	return line
}

// configPath names the host's file that defines some of the servers, or is empty.
func (plan Generation) configPath() string {
	for _, origin := range plan.Origins {
		if origin.Operand != "" && origin.File != "" {
			return portablePath(origin.File, plan.Folder)
		}
	}
	return ""
}

// command is a header's command line, taken apart.
type command struct {
	sources         string // as they are written
	operands, files []string
	config          string
	namespaced      bool
}

func readCommand(line string) command {
	sources, _, _ := strings.Cut(strings.TrimPrefix(line, commandStart), commandEnd)
	read := command{sources: sources}
	words, _ := shell.Fields(sources, func(string) string { return "" }) // one that was edited names no source
	option := ""
	for _, word := range words {
		switch {
		case option == "" && strings.HasPrefix(word, "--"):
			option = word
			continue
		case option == "":
			read.operands = append(read.operands, word)
		case option == "--from":
			read.files = append(read.files, word)
		case option == "--config":
			read.config = word
		case option == "--namespace":
			read.namespaced = true
		}
		option = ""
	}
	return read
}
