package check

import (
	"github.com/dustin/go-humanize"

	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

// What every host must accept of one skill.
const (
	mostSkillFiles = 512
	mostSkillBytes = 16 << 20
)

// checkSkill judges an entry. Package registry has held it to the format.
func (v *verdict) checkSkill(skill *registry.Definition) {
	if skill.Manifest.Dynamic {
		v.add(dynamicSkill, "It has no digests.")
	}
	files := skill.Manifest.Files
	if len(files) > mostSkillFiles {
		v.add(hugeSkill, "It has %s files.", humanize.Comma(int64(len(files))))
	}
	var total float64 // a sum of whatever the server claims must not overflow
	for _, file := range files {
		total += float64(max(file.Size, 0))
	}
	if total > mostSkillBytes {
		v.add(hugeSkill, "Its files have %s bytes.", humanize.Commaf(total))
	}
}

// noteEqualSkillNames reports each shared name at the first skill that has it.
func noteEqualSkillNames(list *registry.List, verdicts []verdict) {
	first := make(map[string]int, len(verdicts))
	others := map[int][]string{}
	for i, skill := range list.Definitions {
		name := skill.SkillName()
		if name == "" || list.Find(skill.Name) != skill { // these have rules of their own
			continue
		}
		if at, seen := first[name]; seen {
			others[at] = append(others[at], wire.Clip(skill.Name, longestPlace))
		} else {
			first[name] = i
		}
	}
	for at, uris := range others {
		verdicts[at].add(string(wire.IgnoredAdvice), "Names of skills should be unique, and its name is also that of %s.", few(uris, ", "))
	}
}
