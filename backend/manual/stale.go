package manual

import (
	"cmp"
	"slices"
	"strings"
)

// Difference is a section of a file that is not as Markdown would write it now.
type Difference struct {
	Change   string // added, removed, changed or moved
	Section  string
	Was, Now []string // the lines that only one side has
}

type section struct {
	name  string
	lines []string
}

// Differences compares a file with fresh Markdown. The kind of line ending, and blank lines at the end, do not count.
func Differences(file, fresh string) (differences []Difference) {
	before, after := sections(file), sections(fresh)
	left := map[string][]section{} // a name may be listed twice
	for _, s := range before {
		left[s.name] = append(left[s.name], s)
	}
	for _, now := range after {
		if len(left[now.name]) == 0 {
			differences = append(differences, Difference{Change: "added", Section: now.name})
			continue
		}
		was := left[now.name][0]
		left[now.name] = left[now.name][1:]
		if !slices.Equal(was.lines, now.lines) {
			differences = append(differences, Difference{"changed", now.name, without(was.lines, now.lines), without(now.lines, was.lines)})
		}
	}
	for _, was := range before {
		if len(left[was.name]) > 0 {
			left[was.name] = left[was.name][1:]
			differences = append(differences, Difference{Change: "removed", Section: was.name})
		}
	}
	for at := 0; differences == nil && at < len(after); at++ {
		if before[at].name != after[at].name {
			differences = []Difference{{Change: "moved", Section: after[at].name}}
		}
	}
	return differences
}

// sections cuts at the headings, which no line of a server's text or of a snippet can look like.
func sections(text string) (all []section) {
	const top = "Introduction"
	all = []section{{name: top}}
	chapter := ""
	for line := range strings.SplitSeq(strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n")+"\n", "\n") {
		if name, found := strings.CutPrefix(line, "## "); found {
			chapter, all = name, append(all, section{name: name})
		} else if name, found := strings.CutPrefix(line, "### "); found {
			all = append(all, section{name: cmp.Or(chapter, top) + ": " + name})
		}
		last := &all[len(all)-1]
		last.lines = append(last.lines, line)
	}
	return all
}

func without(lines, others []string) []string {
	known := map[string]bool{"": true}
	for _, line := range others {
		known[line] = true
	}
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return known[line] })
}
