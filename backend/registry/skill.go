package registry

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

// SkillMain is the file at the root of every skill.
const SkillMain = "SKILL.md"

// SkillFile is one file of a skill, as its entry describes it.
type SkillFile struct {
	URI    string
	Path   string // within the skill; the URI for one that lies outside it
	Digest string // "" if the entry gives none
	Size   int64  // negative if the entry gives none
}

// Manifest is what a skill's entry says of its contents.
type Manifest struct {
	Frontmatter gjson.Result
	Files       []SkillFile // SKILL.md comes first, even if the entry leaves it out
	Dynamic     bool        // it is made on demand, and has no digests
	root        string
}

// File returns the file with this path or URI. Of a dynamic skill, any may exist.
func (m *Manifest) File(name string) (SkillFile, bool) {
	if at := slices.IndexFunc(m.Files, func(f SkillFile) bool { return f.URI == name || f.Path == path.Clean(name) }); at >= 0 {
		return m.Files[at], true
	}
	uri := m.root + strings.TrimPrefix(name, m.root)
	within, inside := m.pathOf(uri)
	return SkillFile{URI: uri, Path: within, Size: -1}, m.Dynamic && inside
}

func (m *Manifest) pathOf(uri string) (within string, inside bool) {
	within, inside = strings.CutPrefix(uri, m.root)
	if decoded, err := url.PathUnescape(within); err == nil {
		within = decoded
	}
	if !inside || within == "" || slices.Contains(strings.Split(strings.ReplaceAll(within, `\`, "/"), "/"), "..") {
		return uri, false
	}
	return within, true
}

func (d *Definition) readSkill(entry gjson.Result) {
	members := entry.Map()
	d.Name, d.InputSchema = members["uri"].Str, objectSchema(nil, nil)
	d.Manifest = &Manifest{Frontmatter: members["frontmatter"], root: d.Name[:strings.LastIndex(d.Name, "/")+1]}
	if d.Name != "" && d.Name != d.Manifest.root+SkillMain {
		d.flag("Its URI does not end in /SKILL.md.")
	}
	d.readFrontmatter()
	d.readSkillFiles(members["resources"])
}

// readFrontmatter holds it to the Agent Skills format.
func (d *Definition) readFrontmatter() {
	fields := d.Manifest.Frontmatter.Map()
	name := fields["name"].Str
	d.Label, d.Description = cmp.Or(name, d.Name), fields["description"].Str
	for _, field := range []struct {
		key      string
		longest  int
		required bool
	}{{"name", 64, true}, {"description", 1024, true}, {"compatibility", 500, false}} {
		value := fields[field.key]
		switch length := utf8.RuneCountInString(value.Str); {
		case !value.Exists() && !field.required:
		case !value.Exists():
			d.flag("Its frontmatter has no " + field.key + ".")
		case strings.TrimSpace(value.Str) == "":
			d.flag("Its " + field.key + " is empty, or is not a string.")
		case length > field.longest:
			d.flag(fmt.Sprintf("Its %s has %d characters, and may have %d.", field.key, length, field.longest))
		}
	}
	for _, key := range []string{"license", "allowed-tools"} {
		if value := fields[key]; value.Exists() && value.Type != gjson.String {
			d.flag("Its " + key + " is not a string.")
		}
	}
	if metadata := fields["metadata"]; metadata.Exists() && !isTextMap(metadata) {
		d.flag("Its metadata is not a map of strings.")
	}
	if name == "" {
		return
	}
	if !isSkillName(name) {
		d.flag(fmt.Sprintf("Its name %.80q is not lower-case letters and digits with single hyphens between them.", name))
	}
	folder := path.Base(d.Manifest.root)
	if decoded, _ := url.PathUnescape(folder); d.Name != "" && decoded != name {
		d.flag(fmt.Sprintf("Its name is %.80q, but its URI has it in the folder %.80q.", name, folder))
	}
}

func isTextMap(value gjson.Result) bool {
	for _, member := range value.ForEach {
		if member.Type != gjson.String {
			return false
		}
	}
	return value.IsObject()
}

func isSkillName(name string) bool {
	odd := func(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return name == strings.ToLower(name) && !strings.ContainsFunc(name, odd) && !slices.Contains(strings.Split(name, "-"), "")
}

func isDigest(text string) bool {
	hex, named := strings.CutPrefix(text, "sha256:")
	return named && len(hex) == 64 && strings.Trim(hex, "0123456789abcdef") == ""
}

func (d *Definition) readSkillFiles(resources gjson.Result) {
	m := d.Manifest
	m.Files = []SkillFile{{URI: d.Name, Path: SkillMain, Size: -1}}
	if m.Dynamic = resources.Str == "dynamic"; m.Dynamic {
		return
	}
	if !resources.IsArray() {
		d.flag(`Its resources are neither an array nor "dynamic".`)
		return
	}
	seen := map[string]bool{}
	for _, resource := range resources.ForEach {
		switch file := d.readSkillFile(resource); {
		case file.URI == "":
		case seen[file.URI]:
			d.flag(fmt.Sprintf("It lists %.160q more than once.", file.Path))
		case file.URI == d.Name:
			m.Files[0], seen[file.URI] = file, true
		default:
			m.Files, seen[file.URI] = append(m.Files, file), true
		}
	}
	if !seen[d.Name] {
		d.flag("Its resources leave out its own SKILL.md.")
	}
}

func (d *Definition) readSkillFile(resource gjson.Result) SkillFile {
	file := SkillFile{URI: resource.Get("uri").Str, Digest: resource.Get("digest").Str, Size: -1}
	if file.URI == "" {
		d.flag("One of its files has no URI.")
		return file
	}
	var inside bool
	if file.Path, inside = d.Manifest.pathOf(file.URI); !inside {
		d.flag(fmt.Sprintf("The file %.160q is outside its folder.", file.URI))
	}
	if !isDigest(file.Digest) {
		d.flag(fmt.Sprintf("The digest of %.160q is not sha256: and 64 lower-case hexadecimal digits.", file.Path))
	}
	if size := resource.Get("size"); size.Type == gjson.Number && size.Num >= 0 && size.Num == float64(size.Int()) {
		file.Size = size.Int()
	} else {
		d.flag(fmt.Sprintf("The size of %.160q is not a number of bytes.", file.Path))
	}
	return file
}

// tellSkillsApart labels by their paths the skills that share a name.
func tellSkillsApart(skills []*Definition) {
	named := map[string]int{}
	for _, skill := range skills {
		named[skill.Label]++
	}
	for _, skill := range skills {
		if _, where, _ := strings.Cut(skill.Manifest.root, "://"); named[skill.Label] > 1 && where != "" {
			skill.Label = wire.Clip(strings.TrimSuffix(where, "/"), 200)
		}
	}
}

// SkillName is the name in a skill's frontmatter, which need not be unique.
func (d *Definition) SkillName() string { return d.Manifest.Frontmatter.Get("name").Str }
