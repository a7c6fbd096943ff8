package config

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"patchbay/backend/platform"
)

var (
	anyURL      = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*://\S*$`)
	windowsPath = regexp.MustCompile(`(^|[\s"=])([A-Za-z]:|\.{1,2})\\`)
	plainWord   = regexp.MustCompile(`^[\w@%+=:,./-]+$`)
)

// ParseTarget reads a URL, or a command line as a shell would split it.
// Leading NAME=value words become the environment, and $NAME a reference.
func ParseTarget(text string) (Server, error) {
	text = strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n"))
	text = strings.TrimPrefix(text, "$ ")
	if anyURL.MatchString(text) {
		return Server{Transport: GuessTransport(text), URL: text}.Clone(), nil
	}
	if windowsPath.MatchString(text) && !strings.Contains(text, "'") {
		text = strings.ReplaceAll(text, `\`, `\\`)
	}
	call, err := parseCommand(text)
	if err != nil {
		return Server{}, err
	}
	shell := &expand.Config{Env: expand.ListEnviron("HOME=${HOME}")}
	server := Server{Transport: Stdio}
	for _, assign := range call.Assigns {
		value, err := expand.Literal(shell, assign.Value)
		if err != nil {
			return Server{}, fmt.Errorf("cannot read the value of %s: %w", assign.Name.Value, err)
		}
		server.Env = append(server.Env, Pair{Name: assign.Name.Value, Value: value})
	}
	words, err := expand.Fields(shell, call.Args...)
	if err != nil {
		return Server{}, fmt.Errorf("cannot split the command: %w", err)
	}
	if len(words) == 0 {
		return Server{}, errors.New("give a command or a URL")
	}
	server.Command, server.Args = words[0], words[1:]
	return server.Clone(), nil
}

// GuessTransport says which transport to try first for a URL.
func GuessTransport(address string) Transport {
	if path, _, _ := strings.Cut(address, "?"); strings.HasSuffix(strings.TrimSuffix(path, "/"), "/sse") {
		return SSE
	}
	return HTTP
}

func parseCommand(text string) (*syntax.CallExpr, error) {
	file, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(strings.NewReader(text), "")
	if err != nil {
		return nil, fmt.Errorf("cannot split the command: %w", err)
	}
	if len(file.Stmts) == 0 {
		return nil, errors.New("give a command or a URL")
	}
	statement := file.Stmts[0]
	call, simple := statement.Cmd.(*syntax.CallExpr)
	syntax.Walk(statement, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Word:
			keepReferences(text, node.Parts)
			keepBraces(node.Parts)
		case *syntax.DblQuoted:
			keepReferences(text, node.Parts)
		case *syntax.CmdSubst, *syntax.Redirect:
			simple = false
		}
		return true
	})
	if !simple || len(file.Stmts) > 1 || statement.Background || statement.Negated {
		return nil, errors.New("this is more than one plain command: to use pipes, && or $(...), wrap it in sh -c '...'")
	}
	return call, nil
}

// keepReferences turns each variable into the text of a reference to it.
func keepReferences(source string, parts []syntax.WordPart) {
	for i, part := range parts {
		if variable, ok := part.(*syntax.ParamExp); ok {
			text := source[variable.Pos().Offset():variable.End().Offset()]
			if variable.Short {
				text = "${" + variable.Param.Value + "}"
			}
			parts[i] = &syntax.Lit{Value: text}
		}
	}
}

// keepBraces stops {a,b} from becoming two words.
func keepBraces(parts []syntax.WordPart) {
	for i, part := range parts {
		if literal, ok := part.(*syntax.Lit); ok && strings.Contains(literal.Value, "{") && !strings.ContainsAny(literal.Value, `\~`) {
			parts[i] = &syntax.SglQuoted{Value: literal.Value}
		}
	}
}

// JoinWords quotes words so that a POSIX shell reads them back as they are.
func JoinWords(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if !plainWord.MatchString(word) || (i == 0 && strings.Contains(word, "=")) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

var (
	launchers = []string{
		"npx", "uvx", "uv", "node", "python", "python3", "bun", "bunx", "deno", "pnpm", "dlx", "yarn", "pipx", "tsx",
		"docker", "go", "run", "env", "cmd", "sh", "bash", "java", "dotnet", "cargo",
	}
	blandNames  = []string{"", ".", "index", "main", "server", "mcp", "dist", "build", "src", "bin", "www", "api"}
	nameAffixes = regexp.MustCompile(`^(mcp-)?(server-)?|(-mcp)?(-server)?(@.*|:.*|\.(m?js|cjs|ts|py|exe|cmd|jar))?$`)
)

// SuggestName derives a short name from the package, script or host.
func (s Server) SuggestName() string {
	var candidates []string
	if address, err := url.Parse(s.URL); err == nil && s.URL != "" {
		if candidates = strings.Split(address.Hostname(), "."); platform.Loopback(address.Hostname()) {
			return strings.TrimSuffix("localhost-"+address.Port(), "-")
		}
	}
	public, _ := s.Hide(OnlySecrets)
	for _, word := range append([]string{public.Command}, public.Args...) {
		word = strings.ReplaceAll(word, `\`, "/")
		if strings.HasPrefix(word, "-") || strings.ContainsAny(word, "=[") || word == strings.ToUpper(word) ||
			slices.Contains(launchers, strings.TrimSuffix(path.Base(word), ".exe")) {
			continue
		}
		segments := strings.Split(word, "/")
		slices.Reverse(segments)
		candidates = append(candidates, segments...)
	}
	for _, candidate := range candidates {
		name := nameAffixes.ReplaceAllString(strings.TrimPrefix(candidate, "@"), "")
		if !slices.Contains(blandNames, name) && CheckName(name) == nil {
			return name
		}
	}
	return "server"
}
