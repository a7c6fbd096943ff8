package flow

import (
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"patchbay/backend/textfile"
	"patchbay/backend/wire"
)

var (
	linePrefix    = regexp.MustCompile(`^line (\d+): `)
	unknownAnchor = regexp.MustCompile(`^unknown anchor '(.*)' referenced`)
)

// slips are the usual causes of an error that YAML words poorly.
var slips = []struct {
	sign func() *regexp.Regexp
	hint string
}{
	{wire.Pattern("(?m)^```"), "remove the ``` lines"},
	{wire.Pattern(`(?m)^ *\t`), "indent with spaces, not tabs"},
	{wire.Pattern(`(?m)(^ *|:)\x{A0}`), "the file has a no-break space (U+00A0) where a space belongs"},
	{wire.Pattern(`(?m)(: |- )[{\[][^"'\n]*\$\{\{`), "${{ }} needs quotes inside { } or [ ]"},
	{wire.Pattern(`[{,] *ask: +[^"'\s][^}\n]*\?`), "a prompt with a ? needs quotes inside { }"},
	{wire.Pattern(`(?m)^ *(- +|(if|until|when): +)![ (.$]`), "jq negates with `| not`"},
}

// readYAML returns the root of a file's only document.
func readYAML(text string) (*yaml.Node, Problems) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var root *yaml.Node
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, Problems{{1, "the file is empty: it starts with `version: 1`"}}
		case errors.Is(err, io.EOF):
			if _, err := textfile.NodeJSON(root); err != nil { // which finds repeated keys and endless aliases
				return nil, syntaxProblem(err, "")
			}
			if err := textfile.CheckTags(text, root); err != nil {
				return nil, syntaxProblem(err, text)
			}
			return root, nil
		case err != nil:
			return nil, syntaxProblem(err, text)
		case root == nil:
			root = document.Content[0]
		case document.Content[0].Tag != "!!null":
			return nil, Problems{{document.Line, "a file holds one document, so what follows this --- would never be read"}}
		}
	}
}

func syntaxProblem(err error, text string) Problems {
	line, message := 1, strings.TrimPrefix(err.Error(), "yaml: ")
	if match := linePrefix.FindStringSubmatch(message); match != nil {
		line, _ = strconv.Atoi(match[1]) // it is digits
		message = message[len(match[0]):]
	}
	if match := unknownAnchor.FindStringSubmatch(message); match != nil { // which comes with no line
		if at := regexp.MustCompile(`(?m)^[^#\n]*[\s\[{,]\*` + regexp.QuoteMeta(match[1])).FindStringIndex(text); at != nil {
			line = 1 + strings.Count(text[:at[1]], "\n")
		}
		return Problems{{line, message + "; text that starts with * needs quotes"}}
	}
	for _, slip := range slips {
		if slip.sign().MatchString(text) {
			return Problems{{line, message + "; " + slip.hint}}
		}
	}
	return Problems{{line, message}}
}
