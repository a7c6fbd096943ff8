package fuzzrun

import "patchbay/backend/registry"

// CallsUnasked reports whether a run calls a tool that the user has not allowed.
func CallsUnasked(tool *registry.Definition) bool { return tool.MayRunUnasked(nil) }
