package core

import (
	"context"

	"patchbay/backend/codegen"
	"patchbay/backend/registry"
)

// ServerTypes returns the generated files for a server's tools as they are
// known, keeping the names and the other servers in folder, if there is one.
func (c *Core) ServerTypes(ctx context.Context, server, folder string) ([]codegen.File, error) {
	origin, err := c.ServerOrigin(ctx, server, false)
	if err != nil {
		return nil, err
	}
	return c.Generate(Generation{Origins: []Origin{origin}, Folder: folder})
}

// CodeName returns what generated code calls a tool: <namespace>.<method>.
func (c *Core) CodeName(server, tool string) (string, error) {
	tools, err := c.Catalog(server, registry.Tool)
	if err != nil {
		return "", err
	}
	namespace := registry.Identifier(c.shortName(server))
	functions, _ := registry.Name(namespace, tools.Definitions, c.givenMethods(namespace))
	for _, function := range functions {
		if function.Name == tool {
			return function.FullName(), nil
		}
	}
	return "", notFound("%s lists no tool called %s", server, tool)
}
