package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"patchbay/backend/wire"
)

var (
	prompt          = wire.Pattern(`(?m)^[ \t]*\$ `)
	continuation    = wire.Pattern("(?m)[ \t][\\\\^`][ \t]*\n") // of sh, cmd and PowerShell
	windowsPath     = wire.Pattern(`(^|[\s"=])(([A-Za-z]:|\.{1,2}|%\w+%)\\|\\\\\w+\\)`)
	lostSeparator   = wire.Pattern(`^[^"]*\w\\\w`) // sh would drop that of dist\index.js
	quoting         = wire.Pattern(`'[^']*'|"(?:\\[\\"]|[^"])*"|(?:\\[\\'"]|[^'"])+`)
	keepBackslashes = strings.NewReplacer(`\"`, `\"`, `\'`, `\'`, `\`, `\\`)
	bareName        = wire.Pattern(`\$[A-Za-z_]`)
	// A gap such as <YOUR KEY> would read as redirections, so it passes the
	// parser in private-use characters.
	cloak   = strings.NewReplacer("<", "\uE000", ">", "\uE001", " ", "\uE002")
	uncloak = strings.NewReplacer("\uE000", "<", "\uE001", ">", "\uE002", " ")

	errNotPlain = errors.New("this is more than one plain command: to use pipes, && or $(...), wrap it in sh -c '...'")
)

// longestCommands bounds the shell parser, which recurses.
const longestCommands = 256 << 10

// SplitCommands reads lines as a shell would, and returns each as a stdio
// server. Nothing is run or looked up; a variable stays a reference.
func SplitCommands(text string) ([]Server, error) {
	if len(text) > longestCommands {
		return nil, errors.New("a command line is limited to 256 KiB")
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if strings.HasPrefix(text, "$ ") || strings.Contains(text, " mcp add") {
		text = prompt().ReplaceAllString(text, "")
	}
	text = gap().ReplaceAllStringFunc(asPOSIX(text), cloak.Replace)
	file, err := syntax.NewParser(syntax.Variant(syntax.LangBash)).Parse(strings.NewReader(text), "")
	if err != nil {
		return nil, fmt.Errorf("cannot split the command, at line %w", err)
	}
	servers := make([]Server, len(file.Stmts))
	for i, statement := range file.Stmts {
		if servers[i], err = splitCommand(text, statement); err != nil {
			return nil, fmt.Errorf("line %d: %w", statement.Pos().Line(), err)
		}
	}
	return servers, nil
}

// asPOSIX respells the continuations, paths and call operator of cmd and PowerShell for sh.
func asPOSIX(text string) string {
	windows := slices.ContainsFunc(quoting().FindAllString(text, -1), func(part string) bool {
		return part[0] != '\'' && (windowsPath().MatchString(part) || lostSeparator().MatchString(part))
	})
	return quoting().ReplaceAllStringFunc(strings.TrimPrefix(text, "& "), func(part string) string {
		switch {
		case part[0] == '\'' || part[0] == '"' && !windows:
			return part
		case part[0] == '"':
			return `"` + keepBackslashes.Replace(part[1:len(part)-1]) + `"`
		}
		// Web pages have no-break spaces between words.
		if part = continuation().ReplaceAllString(strings.ReplaceAll(part, "\u00A0", " "), " "); windows {
			return keepBackslashes.Replace(part)
		}
		return part
	})
}

func splitCommand(source string, statement *syntax.Stmt) (Server, error) {
	call, plain := statement.Cmd.(*syntax.CallExpr)
	hasBare, hasLiteral := false, false
	syntax.Walk(statement, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.ParamExp:
			hasBare = hasBare || node.Short
		case *syntax.SglQuoted:
			hasLiteral = hasLiteral || bareName().MatchString(node.Value)
		case *syntax.Lit:
			hasLiteral = hasLiteral || bareName().MatchString(node.Value)
		case *syntax.CmdSubst, *syntax.ProcSubst, *syntax.ArithmExp, *syntax.ExtGlob, *syntax.Redirect, *syntax.ArrayExpr:
			plain = false
		}
		return true
	})
	if !plain || statement.Background || statement.Negated {
		return Server{}, errNotPlain
	}
	// $NAME can stay as typed unless the same text also stands for itself.
	server := Server{Transport: Stdio, BareVariables: hasBare && !hasLiteral}
	syntax.Walk(statement, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Word:
			keepReferences(source, node.Parts, server.BareVariables)
			keepBraces(node.Parts)
		case *syntax.DblQuoted:
			keepReferences(source, node.Parts, server.BareVariables)
		}
		return true
	})
	shell := &expand.Config{Env: expand.ListEnviron("HOME=${HOME}")}
	for _, assign := range call.Assigns {
		value, err := expand.Literal(shell, assign.Value)
		if err != nil {
			return Server{}, err
		}
		server.Env = append(server.Env, Pair{Name: assign.Name.Value, Value: value})
	}
	words, err := expand.Fields(shell, call.Args...)
	if len(words) > 0 {
		server.Command, server.Args = words[0], words[1:]
	}
	return server.Rewrite(uncloak.Replace), err
}

// keepReferences turns each variable into the text of a reference to it.
func keepReferences(source string, parts []syntax.WordPart, bare bool) {
	for i, part := range parts {
		if variable, ok := part.(*syntax.ParamExp); ok {
			text := source[variable.Pos().Offset():variable.End().Offset()]
			if variable.Short && bareName().MatchString(text) && (!bare || i < len(parts)-1) {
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
