package session

import (
	"github.com/tidwall/gjson"

	"patchbay/backend/config"
)

// Info is what a server says of itself in the handshake.
type Info struct {
	Protocol     string
	Transport    config.Transport // the one that worked
	Server       gjson.Result     // its name, title and version
	Capabilities gjson.Result
	Instructions string
}

// CapabilityNames lists what the server declares, as "tools" and "tools.listChanged".
func (i Info) CapabilityNames() (names []string) {
	if !i.Capabilities.IsObject() {
		return nil
	}
	for name, settings := range i.Capabilities.ForEach {
		if name.Str != "extensions" && name.Str != "experimental" {
			names = append(names, name.Str)
		}
		for option, value := range settings.ForEach {
			if option.Str != "" && (value.Type == gjson.True || value.IsObject()) {
				names = append(names, name.Str+"."+option.Str)
			}
		}
	}
	return names
}
