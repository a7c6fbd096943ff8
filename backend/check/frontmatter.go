package check

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"patchbay/backend/textfile"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

var fenced = wire.Pattern(`(?ms)\A\x{FEFF}?(---[ \t]*\r?\n.*?)^---[ \t]*\r?$`)

// frontmatterOf returns the fields at the top of a SKILL.md, as JSON would give them.
func frontmatterOf(text string) (fields map[string]any, err error) {
	match := fenced().FindStringSubmatch(text)
	if match == nil {
		return nil, errors.New("it does not begin with YAML between two lines of ---")
	}
	root, err := textfile.ParseYAML(match[1])
	if err != nil {
		return nil, err
	}
	if root == nil || root.Kind != yaml.MappingNode {
		return nil, errors.New("it is not a map of fields")
	}
	// JSON has no dates, and no keys but strings.
	for node := range textfile.Nodes(root) {
		if node.Tag == "!!timestamp" {
			node.Tag = "!!str"
		}
		for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
			if key := node.Content[i]; key.Kind == yaml.ScalarNode && key.Tag != "!!merge" {
				key.Tag = "!!str"
			}
		}
	}
	var decoded any
	if err := root.Decode(&decoded); err != nil {
		return nil, errors.New(strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "yaml: ")), " "))
	}
	encoded, err := json.Marshal(decoded)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(encoded, &fields)
	return fields, err
}

// differingFields names, in quotes, the fields in which a file's frontmatter is not its entry's.
func differingFields(inFile map[string]any, entry string) []string {
	var listed map[string]any
	_ = json.Unmarshal([]byte(entry), &listed) // what is no object has no fields
	keys := xslices.Unique(slices.Concat(slices.Sorted(maps.Keys(inFile)), slices.Sorted(maps.Keys(listed))))
	differing := xslices.Filter(keys, func(key string) bool {
		written, isWritten := inFile[key]
		given, isGiven := listed[key]
		return isWritten != isGiven || !reflect.DeepEqual(written, given)
	})
	return xslices.Map(differing, func(key string) string { return fmt.Sprintf("%.80q", key) })
}
