package hosts

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/wire"
)

var (
	// These describe an entry, or say what its host does with the tools. Any other may bear on connecting.
	harmless = strings.Fields(`name id description note display_name serverName faviconUrl icon source version gallery bundled
		enabled disabled required trust autoApprove alwaysAllow tools disabledTools includeTools excludeTools enabled_tools
		disabled_tools available_tools default_tools_approval_mode supports_parallel_tool_calls remote remoteConfigured
		autoRefreshOnListChanged paginatedLists maxFetchRequests dev watchPaths`)
	// These hold settings of which only some may be read.
	groups = strings.Fields("transport command oauth auth requestOptions clientCertificate overrides")
	// These stand outside the entries, and bear on all commands or on all URLs.
	besideCommands = strings.Fields("GOOSE_SEARCH_PATHS sandbox context_server_timeout")
	besideURLs     = strings.Fields("mcp_oauth_callback_port mcp_oauth_callback_url context_server_timeout")
)

// leftovers returns the paths of the settings in a group that were not taken and may matter.
func leftovers(group gjson.Result, prefix string, taken map[string]bool) (paths []string) {
	for key, value := range group.ForEach {
		switch path := prefix + key.Str; {
		case taken[path] || slices.Contains(harmless, key.Str) || isEmpty(value):
		case value.IsObject() && slices.Contains(groups, key.Str):
			paths = append(paths, leftovers(value, path+".", taken)...)
		default:
			paths = append(paths, path)
		}
	}
	return paths
}

func isEmpty(value gjson.Result) bool {
	if value.Type == gjson.JSON {
		return strings.TrimSpace(value.Raw[1:len(value.Raw)-1]) == ""
	}
	return text(value) == ""
}

// noteLeft names settings that were not carried over. It never quotes their values, which may be secret.
func (e *Entry) noteLeft(what string, names []string) {
	if len(names) > 0 {
		e.Notes = append(e.Notes, what+" were left behind: "+wire.Clip(strings.Join(names, ", "), 1000)+".")
	}
}

// fileWide returns the settings outside the entries that bear on those of each transport.
func fileWide(document gjson.Result) map[config.Transport][]string {
	present := func(names []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return isEmpty(document.Get(name)) })
	}
	remote := present(besideURLs)
	return map[config.Transport][]string{config.Stdio: present(besideCommands), config.HTTP: remote, config.SSE: remote}
}
