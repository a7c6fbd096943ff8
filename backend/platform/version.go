package platform

import (
	_ "embed"
	"runtime/debug"
	"strings"
)

// version is set by the linker, to what build/version.sh prints.
var version string

// archived is filled in by `git archive`: a description from the last tag, if
// there is one, and then the commit.
//
//go:embed archived.txt
var archived string

// Version names the source of this build, or is "unknown".
func Version() string {
	if version != "" {
		return version
	}
	// Ahead of Go's own stamp, which is of whatever repository an archive was unpacked in.
	if names := strings.Fields(archived); len(names) > 0 && !strings.ContainsAny(names[0], "$%") {
		return names[0]
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "unknown"
}
