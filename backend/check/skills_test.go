package check_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"patchbay/backend/check"
	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

const skillURI = "skill://a/SKILL.md"

func fileEntry(uri, text string) string {
	return fmt.Sprintf(`{"uri":%q,"digest":"sha256:%x","size":%d}`, uri, sha256.Sum256([]byte(text)), len(text))
}

func skillList(frontmatter, resources string) *registry.List {
	return registry.ParseJSON(registry.Skill, "["+wire.Object("uri", wire.Quote(skillURI), "frontmatter", frontmatter, "resources", resources)+"]")
}

func TestTheEntryOfASkillIsHeldToItsFormat(t *testing.T) {
	const sound = `{"name":"a","description":"Does a."}`
	main := fileEntry(skillURI, "")
	with := func(file string) string { return "[" + main + "," + file + "]" }
	only := "[" + main + "]"
	for _, c := range []struct{ frontmatter, resources, want string }{
		{sound, only, ""},
		{`{"name":"a"}`, only, "invalid-skill: Its frontmatter has no description."},
		{`[]`, only, "invalid-skill: Its frontmatter has no name."},
		{`{"name":"b","description":"Does b."}`, only, `its URI has it in the folder "a"`},
		{`{"name":"A","description":"Does a."}`, only, "is not lower-case"},
		{`{"name":"a--b","description":"Does a."}`, only, "single hyphens"},
		{wire.Set(sound, "description", wire.Quote(strings.Repeat("é", 1024))), only, ""},
		{wire.Set(sound, "description", wire.Quote(strings.Repeat("é", 1025))), only, "has 1025 characters"},
		{wire.Set(sound, "description", `"TODO"`), only, "placeholder-description"},
		{wire.Set(sound, "metadata", `{"version":1}`), only, "not a map of strings"},
		{sound, "", `neither an array nor "dynamic"`},
		{sound, `"dynamic"`, "dynamic-skill"},
		{sound, "[]", "leave out its own SKILL.md"},
		{sound, with(main), "more than once"},
		{sound, with(fileEntry("skill://ab/x", "")), "outside its folder"},
		{sound, with(fileEntry("skill://a/%2e%2e/x", "")), "outside its folder"},
		{sound, with(wire.Set(fileEntry("skill://a/x", ""), "digest", `"sha256:AB"`)), "64 lower-case"},
		{sound, with(wire.Set(fileEntry("skill://a/x", ""), "size", "1.5")), "not a number of bytes"},
		{sound, with(wire.Set(fileEntry("skill://a/x", ""), "size", "16777216")), ""},
		{sound, with(wire.Set(fileEntry("skill://a/x", ""), "size", "16777217")), "huge-skill"},
	} {
		got := ""
		for _, finding := range check.Definitions(skillList(c.frontmatter, c.resources), "") {
			got += finding.Rule + ": " + finding.Message + "\n"
		}
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%.80s with %s: got %q, want %q", c.frontmatter, c.resources, got, c.want)
		}
	}
}

func TestFrontmatterIsComparedByItsValues(t *testing.T) {
	for _, c := range []struct {
		text, entry string
		want        check.Integrity
	}{
		{"---\nname: a\n---\nBody\n---\nname: b\n", `{"name":"a"}`, check.Verified},
		{"\uFEFF---\r\nname: >\r\n  a\r\n  b\r\n---", `{"name":"a b\n"}`, check.Verified},
		{"---\nv: 1.0\non: 2024-01-02\nm: {1: 0x10}\n---\n", `{"m":{"1":16},"on":"2024-01-02","v":1}`, check.Verified},
		{"---\nv: '1'\n---\n", `{"v":1}`, check.Differs},
		{"---\nname: a\n---\n", `{"name":"a","more":null}`, check.Differs},
		{"---\nname: a\nname: b\n---\n", `{"name":"a"}`, check.Differs},
		{"---\nname: a: b\n---\n", `{"name":"a: b"}`, check.Differs},
		{"# Title\n---\nname: a\n---\n", `{"name":"a"}`, check.Differs},
		{"---\n---\n", `{}`, check.Differs},
	} {
		var reads check.SkillReads
		reads.Note(skillURI, 1, &wire.Reply{Value: gjson.Parse(`{"contents":[{"text":` + wire.Quote(c.text) + `}]}`)})
		skill := skillList(c.entry, "["+fileEntry(skillURI, c.text)+"]").Definitions[0]
		if got := reads.Verdict(skill, skill.Manifest.Files[0]); got.State != c.want {
			t.Errorf("%q: got %s, want %s. %s", c.text, got.State, c.want, got.Problem)
		}
	}
}
