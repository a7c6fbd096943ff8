// Command conformance is the client that the official conformance suite drives.
// It uses all that a server lists, as a person would, and leaves the protocol
// to package core.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"patchbay/backend/config"
	"patchbay/backend/core"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: conformance URL")
		os.Exit(2)
	}
	if err := run(context.Background(), os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, url string) (err error) {
	home, err := os.MkdirTemp("", "patchbay-conformance")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	settings, err := oauthSettings(ctx, home)
	if err != nil {
		return err
	}
	c, err := core.Open(core.Options{Home: home, Pool: pool.Options{Ask: accept, Login: pool.LoginOptions{Automatic: true, Browse: browse}}})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.Close()) }()
	if err := c.Vault.Unlock("for a throwaway folder"); err != nil {
		return err
	}
	// With a root, every client capability is declared and so checked.
	server, err := c.Servers.Find(url, config.Server{Roots: []string{home}, OAuth: settings})
	if err != nil {
		return err
	}
	for _, use := range []struct {
		kind   registry.Kind
		method string
	}{{registry.Tool, wire.CallTool}, {registry.Resource, wire.ReadResource}, {registry.Prompt, wire.GetPrompt}} {
		list, err := c.Pool.List(ctx, server, use.kind)
		if err != nil {
			return err
		}
		for _, definition := range list.Definitions {
			request := pool.Request{Method: use.method, Name: definition.Name, Arguments: arguments(list, definition.Name)}
			// A rejected tool is asked for too: it is for the core to refuse.
			if err := call(ctx, c, server, request); err != nil && !definition.Rejected {
				return fmt.Errorf("%s: %w", definition.Name, err)
			}
		}
	}
	return nil
}

func call(ctx context.Context, c *core.Core, server servers.Ref, request pool.Request) error {
	running, err := c.Pool.Start(ctx, server, request, pool.CallOptions{Source: wire.FromCLI})
	if err != nil {
		return err
	}
	result, err := running.Wait()
	if result.Failure != nil {
		return result.Failure
	}
	return err
}

// arguments returns those that the scenario gives, or asks for in its description.
func arguments(list *registry.List, name string) string {
	for _, given := range given("toolCalls").Array() {
		if given.Get("name").Str == name {
			return given.Get("arguments").Raw
		}
	}
	if focal := list.Find("json_schema_2020_12_tool"); focal != nil && name == "json_schema_echo" {
		return wire.Object("schema", focal.InputSchema)
	}
	return map[string]string{"add_numbers": `{"a":2,"b":3}`}[name]
}

func accept(context.Context, pool.Question) (pool.Answer, error) {
	return pool.Answer{Result: `{"action":"accept","content":{}}`}, nil
}
