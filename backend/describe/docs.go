package describe

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/hosts"
	"patchbay/backend/manual"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// installFiles are the hosts that the documentation has a snippet for, by id, and where it goes.
var installFiles = map[string]string{
	"claude-desktop": "claude_desktop_config.json", "claude-code": ".mcp.json", "cursor": ".cursor/mcp.json",
	"vscode": ".vscode/mcp.json", "gemini": ".gemini/settings.json", "codex": "~/.codex/config.toml",
}

var notInName = wire.Pattern(`[^\w-]+`)

// Docs connects if need be, and returns Markdown for the server's users. It has no secret and nothing of this machine.
// install, unless empty, is the command or URL by which they reach the server.
func (d *Describer) Docs(ctx context.Context, ref servers.Ref, install string) (string, error) {
	var info session.Info
	err := d.pool.WithSession(ctx, ref, wire.StageHandshake, func(s *session.Session) error {
		info = s.Info()
		return nil
	})
	if err != nil {
		return "", err
	}
	server, _, err := d.servers.Unsealed(ctx, ref)
	if err != nil {
		return "", err
	}
	ownName := info.Server.Get("name").Str
	masks := d.pool.Masks(ref)
	if server.Name = ref.ShortName(); ref.Origin == servers.Typed && ref.String() != servers.DemoName {
		// A name made from the command may be that of the folder which it was cloned to.
		server.Name = cmp.Or(strings.Trim(notInName().ReplaceAllString(path.Base(masks.Mask(ownName)), "-"), "-"), server.Name)
	}
	local := placesOf(server)
	// A mask's tag differs from one data folder to the next.
	public := func(text string) string { return wire.MaskPattern.ReplaceAllString(masks.Mask(text), "[masked]") }

	page := manual.Server{
		Title:        public(cmp.Or(info.Server.Get("title").Str, ownName, server.Name)),
		Instructions: local.inText(public(info.Instructions)),
	}
	for _, kind := range registry.Kinds {
		list, err := d.pool.List(ctx, ref, kind)
		if err != nil {
			return "", err
		}
		page.Lists = append(page.Lists, registry.ParseJSON(kind, local.inJSON(public(list.JSON()))))
	}
	if server, err = asInstalled(server, install); err != nil {
		return "", err
	}
	if page.Installs, err = installs(local.inServer(server, install != ""), public); err != nil {
		return "", err
	}
	return page.Markdown(), nil
}

// asInstalled leaves out the settings that are the author's own.
func asInstalled(own config.Server, install string) (config.Server, error) {
	server := config.Server{
		Name: own.Name, Transport: own.Transport, Command: own.Command, Args: own.Args, Env: own.Env, Cwd: own.Cwd, URL: own.URL, Headers: own.Headers,
		Inputs: own.Inputs, Optional: own.Optional, BareVariables: own.BareVariables, Secret: own.Secret,
	}.Clone()
	for at := range server.Inputs {
		server.Inputs[at].Value = ""
	}
	if install == "" {
		return server, nil
	}
	target, err := config.ParseTarget(install)
	if err != nil {
		return server, reject.Invalid("--install: %w", err)
	}
	if (target.Transport == config.Stdio) != (server.Transport == config.Stdio) {
		server.Env, server.Headers = nil, nil
	}
	server.Transport, server.Command, server.Args, server.URL, server.Cwd = target.Transport, target.Command, target.Args, target.URL, ""
	server.BareVariables = server.BareVariables || target.BareVariables
	return server.Overlay(config.Server{Env: target.Env}), nil
}

// installs masks each snippet as a whole too, since a secret may be repeated under a harmless name.
func installs(server config.Server, mask func(string) string) (all []manual.Install, err error) {
	for _, host := range hosts.All {
		file := installFiles[host.ID]
		if file == "" {
			continue
		}
		snippet, err := host.Export([]config.Server{server})
		if err != nil {
			return nil, err
		}
		if strings.Contains(snippet.Text, standIn) {
			snippet.Notes = slices.Insert(snippet.Notes, 0, "Replace what starts with "+standIn+" by your own path.")
		}
		all = append(all, manual.Install{Host: host.Name, File: file, Language: path.Ext(file)[1:], Text: mask(snippet.Text), Notes: snippet.Notes})
	}
	return all, nil
}
