package hosts

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/textfile"
	"patchbay/backend/wire"
)

// Entry is a server that a file defines, or an entry that defines none.
type Entry struct {
	Server  config.Server // its Name is empty where the file gives none
	Skipped string        // why there is nothing to import
	Notes   []string      // what was left behind
}

// Mask hides the entry's secrets in a reason or a note, which may quote its definition.
func (e Entry) Mask(text string) string {
	_, hidden := e.Server.Hide()
	for mask, secret := range hidden {
		text = strings.ReplaceAll(text, secret, mask)
	}
	return text
}

var (
	fence       = wire.Pattern("(?ms)^[ \t>]*(?:```|~~~)[^\n]*\n(.*?)^[ \t>]*(?:```|~~~)")
	quoteMarks  = wire.Pattern(`(?m)^[ \t]*>[ >]?`)
	bareObject  = wire.Pattern(`(?ms)^\{$.*?^\}`)
	webIndent   = wire.Pattern(`(?m)^[ \t\x{A0}]+`)
	leadingJunk = wire.Pattern(`(?s)^(?:\s+|//[^\n]*|/\*.*?\*/|#[^\n]*)*`)
	jsonStart   = wire.Pattern(`^(\{|\[\s*([{/\]]|$))`)
	memberStart = wire.Pattern(`^"[^"\n]*"\s*:`)
	tomlStart   = wire.Pattern(`^(\[|[\w."'-]+ +=|[\w."'-]+=[^\n]*\n(?s:.*)\[mcp_servers)`)
	yamlStart   = wire.Pattern(`^(---|- |[\w.'-]+:(\s|$))`)
	addLine     = wire.Pattern(`(?m)^[ \t]*(\$ )?(\w+=\S*\pZ+)*[\w.-]+\pZ+(mcp\pZ+add|--add-mcp)`)
	// A project keeps its config in one of these, a level below its own folder.
	hostFolders = []string{".vscode", ".cursor", ".gemini", ".zed", ".roo", ".codex", ".continue", ".claude-plugin", "mcpServers"}
)

// Read finds the servers in a config file or a paste, in their order. path is
// where the text came from, if anywhere. It starts nothing and reads no other file.
func Read(text, path string) ([]Entry, error) {
	if len(text) > textfile.MaxBytes {
		return nil, textfile.ErrTooLarge
	}
	text = asTyped(text)
	entries, err := readWholeOrFenced(text, strings.ToLower(filepath.Ext(path)))
	if err != nil {
		return nil, err
	}
	for i := range entries {
		server := &entries[i].Server
		if sizeOf(*server) > largestServer {
			entries[i] = Entry{Server: config.Server{Name: server.Name}, Skipped: "its settings are larger than the limit of 256 KiB"}
		}
		server.Folder = cmp.Or(server.Folder, folderOf(path))
		server.BareVariables = server.BareVariables || strings.Contains(path, ".gemini")
		if *server = server.WithGaps(); entries[i].Skipped == "" {
			entries[i].Skipped = problemOf(*server)
		}
	}
	return entries, nil
}

// asTyped undoes what an editor or a web page does to line ends and indentation.
func asTyped(text string) string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\uFEFF"))
	if !strings.Contains(text, "\u00A0") {
		return text
	}
	return webIndent().ReplaceAllStringFunc(text, func(indent string) string { return strings.ReplaceAll(indent, "\u00A0", " ") })
}

// largestServer bounds the search for secrets and gaps.
const largestServer = 256 << 10

func sizeOf(server config.Server) (size int) {
	server.Rewrite(func(text string) string {
		size += len(text) + 1
		return text
	})
	return size
}

func problemOf(server config.Server) string {
	server.AllowCleartext = true // that is for the user to allow, once it is saved
	if err := server.Check(); err != nil {
		return err.Error()
	}
	return ""
}

func folderOf(path string) string {
	if path == "" {
		return ""
	}
	folder := filepath.Dir(path)
	for slices.Contains(hostFolders, filepath.Base(folder)) {
		folder = filepath.Dir(folder)
	}
	return folder
}

// readWholeOrFenced tries a config whole first, since its prompts may hold code blocks.
func readWholeOrFenced(text, extension string) ([]Entry, error) {
	entries, err := readText(text, extension)
	if err == nil && formatOf(text, extension) != nil || slices.Contains([]string{".toml", ".yaml", ".yml"}, extension) && !strings.HasPrefix(text, "```") {
		return entries, err
	}
	if fenced, fencedErr := readFenced(text); fenced != nil || fencedErr != nil {
		return fenced, fencedErr
	}
	// A rendered page is copied without its fences.
	if err != nil && formatOf(text, extension) == nil && !addLine().MatchString(text) {
		if at := bareObject().FindStringIndex(text); at != nil {
			return readText(keepingLines(text, at[0], at[1]), "")
		}
	}
	return entries, err
}

// readFenced reads the code blocks of Markdown. Those with a config count; a
// plain command counts only when there is no other.
func readFenced(text string) (entries []Entry, err error) {
	if jsonStart().MatchString(leadingJunk().ReplaceAllString(text, "")) || !strings.Contains(text, "```") && !strings.Contains(text, "~~~") {
		return nil, nil
	}
	const mostBlocks = 100
	blocks := fence().FindAllStringSubmatchIndex(text, mostBlocks)
	var commands []string
	for _, at := range blocks {
		block := quoteMarks().ReplaceAllString(keepingLines(text, at[2], at[3]), "")
		if formatOf(block, "") == nil && !addLine().MatchString(block) {
			commands = append(commands, block)
			continue
		}
		found, err := readText(block, "")
		if err != nil && !errors.Is(err, ErrNoServers) {
			return nil, err
		}
		// A README often shows one server for several hosts.
		earlier := entries[:min(len(entries), mostBlocks)]
		for _, entry := range found {
			if !slices.ContainsFunc(earlier, func(other Entry) bool { return reflect.DeepEqual(other.Server, entry.Server) }) {
				entries = append(entries, entry)
			}
		}
	}
	switch {
	case entries != nil || blocks == nil:
		return entries, nil
	case len(commands) == 1:
		return readText(commands[0], "")
	}
	return nil, fmt.Errorf("%w in its code blocks: paste the one that starts the server", ErrNoServers)
}

// keepingLines cuts text, with blank lines before it that keep the line numbers true.
func keepingLines(text string, from, to int) string {
	return strings.Repeat("\n", strings.Count(text[:from], "\n")) + text[from:to]
}

// ErrNoServers means that the text was read, and defines none.
var ErrNoServers = errors.New("there are no MCP servers")

// formatOf returns the way to turn text into JSON; nil for commands or a URL.
func formatOf(text, extension string) func(string) (string, error) {
	switch start := leadingJunk().ReplaceAllString(text, ""); {
	case extension == ".toml":
		return textfile.TOML
	case extension == ".yaml" || extension == ".yml":
		return textfile.YAML
	case config.WithScheme(strings.TrimSpace(start)) != strings.TrimSpace(start): // [::1]:80 is no table
		return nil
	case memberStart().MatchString(start):
		return func(text string) (string, error) { return textfile.JSON("{" + text + "\n}") }
	case jsonStart().MatchString(start) || strings.HasPrefix(extension, ".json"):
		return textfile.JSON
	case tomlStart().MatchString(start):
		return textfile.TOML
	case yamlStart().MatchString(start):
		return textfile.YAML
	}
	return nil
}

func readText(text, extension string) ([]Entry, error) {
	if leadingJunk().ReplaceAllString(text, "") == "" {
		return nil, fmt.Errorf("%w: it is empty", ErrNoServers)
	}
	convert := formatOf(text, extension)
	switch {
	case convert == nil && addLine().MatchString(text):
		return readAddLines(text)
	case convert == nil:
		server, err := config.ParseTarget(leadingJunk().ReplaceAllString(text, ""))
		return []Entry{{Server: server}}, err
	}
	converted, err := convert(text)
	if err != nil {
		return nil, err
	}
	entries := readDocument(gjson.Parse(converted))
	if len(entries) == 0 {
		return nil, fmt.Errorf("%w in it", ErrNoServers)
	}
	return entries, nil
}
