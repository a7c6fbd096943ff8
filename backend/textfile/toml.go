package textfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"patchbay/backend/wire"
)

// TOML converts a file.
func TOML(text string) (string, error) {
	if nestsTooDeep(text, "#") {
		return "", wire.ErrTooDeep
	}
	order, err := keyOrder(text)
	if err != nil {
		return "", err
	}
	var root map[string]any
	err = toml.Unmarshal([]byte(text), &root)
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := located.Position()
		return "", fmt.Errorf("line %d, column %d: %s", line, column, strings.TrimPrefix(err.Error(), "toml: "))
	}
	if err != nil {
		return "", err
	}
	return tomlJSON(root, order), nil
}

// keyTree ranks the keys of a table by where they first appear.
type keyTree struct {
	rank     int
	children map[string]*keyTree
}

func (t *keyTree) descend(node *unstable.Node) (last *keyTree, depth int) {
	for parts := node.Key(); parts.Next(); depth++ {
		key := string(parts.Node().Data)
		if t.children[key] == nil {
			t.children[key] = &keyTree{rank: len(t.children), children: map[string]*keyTree{}}
		}
		t = t.children[key]
	}
	if node.Kind == unstable.KeyValue && node.Value().Kind == unstable.InlineTable {
		deepest := 0
		for members := node.Value().Children(); members.Next(); {
			_, below := t.descend(members.Node())
			deepest = max(deepest, below)
		}
		depth += deepest
	}
	return t, depth
}

// keyOrder leaves syntax errors to the decoder, which locates them.
func keyOrder(text string) (*keyTree, error) {
	root := &keyTree{children: map[string]*keyTree{}}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	for table, depth := root, 0; parser.NextExpression(); {
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			_, depth = table.descend(expression)
		} else {
			table, depth = root.descend(expression)
		}
		if depth > wire.MaxDepth {
			return nil, wire.ErrTooDeep
		}
	}
	return root, nil
}

func tomlJSON(value any, order *keyTree) string {
	switch value := value.(type) {
	case map[string]any:
		child := func(key string) *keyTree { return cmp.Or(order.children[key], &keyTree{}) }
		var members []string
		for _, key := range slices.SortedFunc(maps.Keys(value), func(a, b string) int { return cmp.Or(child(a).rank-child(b).rank, cmp.Compare(a, b)) }) {
			members = append(members, key, tomlJSON(value[key], child(key)))
		}
		return wire.Object(members...)
	case []any:
		items := make([]string, len(value))
		for i, item := range value {
			items[i] = tomlJSON(item, order)
		}
		return wire.Array(items)
	}
	if encoded, err := json.Marshal(value); err == nil {
		return string(encoded)
	}
	return wire.Quote(fmt.Sprint(value)) // inf and nan
}
