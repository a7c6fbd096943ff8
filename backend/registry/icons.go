package registry

import (
	"strings"

	"github.com/tidwall/gjson"
)

// Icons returns the entry's icons as they were sent, or "". They are untrusted.
func (d *Definition) Icons() string {
	if !strings.Contains(d.Raw, `"icons"`) { // far quicker than reading past a schema
		return ""
	}
	return gjson.Get(d.Raw, "icons").Raw
}
