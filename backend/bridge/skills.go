package bridge

import (
	"context"
	"errors"

	"github.com/tidwall/gjson"

	"patchbay/backend/check"
	"patchbay/backend/inspect"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// Skill is all that a tab shows of a skill.
type Skill struct {
	Label       string         `json:"label"`
	Description string         `json:"description"`
	Fields      []SkillField   `json:"fields"` // the rest of its frontmatter
	Dynamic     bool           `json:"dynamic"`
	Files       []SkillFile    `json:"files"`
	Findings    []SkillFinding `json:"findings"`
}

// SkillField is one field of a skill's frontmatter.
type SkillField struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// SkillFile is one of a skill's files, and how its latest read compares with the entry.
type SkillFile struct {
	Path    string          `json:"path"`
	Size    int64           `json:"size"` // negative if the entry gives none
	Digest  string          `json:"digest"`
	State   check.Integrity `json:"state"`
	Problem string          `json:"problem"`
	CallID  int64           `json:"callId"`
	Read    pool.Request    `json:"read"`
}

// SkillFinding is what one rule says of a skill.
type SkillFinding struct {
	Rule    string `json:"rule"`
	Message string `json:"message"`
}

// Skill returns a listed skill. It sends nothing.
func (a *API) Skill(server, uri string) (Skill, error) {
	ref := a.server(server)
	d, err := a.core.Pool.Definition(ref, registry.Skill, uri)
	if err != nil {
		return Skill{}, err
	}
	findings, err := a.core.Inspect.SkillFindings(ref, uri)
	return Skill{
		Label: wire.Clip(d.Label, longestLabel), Description: wire.Clip(d.Description, longestText),
		Fields: skillFields(d.Manifest.Frontmatter), Dynamic: d.Manifest.Dynamic,
		Files: xslices.Map(a.core.Inspect.SkillFiles(ref, d, d.Manifest.Files...), func(file check.FileVerdict) SkillFile {
			read := inspect.ReadOfSkillFile(file.SkillFile)
			read.Server = server
			return SkillFile{
				Path: wire.Clip(file.Path, longestLabel), Size: file.Size, Digest: wire.Clip(file.Digest, longestLabel),
				State: file.State, Problem: file.Problem, CallID: file.CallID, Read: read,
			}
		}),
		Findings: notNil(xslices.Map(findings, func(f check.Finding) SkillFinding { return SkillFinding{f.Rule, f.Message} })),
	}, err
}

// skillFields gives each member of a map, such as metadata, a row of its own.
func skillFields(frontmatter gjson.Result) []SkillField {
	fields := []SkillField{}
	add := func(name string, value gjson.Result) {
		fields = append(fields, SkillField{wire.Clip(name, longestLabel), wire.Clip(value.String(), inlineBlock)})
	}
	for key, value := range frontmatter.ForEach {
		switch {
		case key.Str == "name" || key.Str == "description" || !frontmatter.IsObject():
		case value.IsObject():
			for inner, member := range value.ForEach {
				add(key.Str+"."+inner.Str, member)
			}
		default:
			add(key.Str, value)
		}
	}
	return fields
}

// VerifySkill lists a skill again and reads all its files. Skill has the outcome.
func (a *API) VerifySkill(server, uri string) error {
	ctx, stop := context.WithCancel(a.ctx)
	defer stop()
	key := [2]string{server, uri}
	if _, underWay := a.verifying.LoadOrStore(key, stop); underWay {
		return nil
	}
	defer a.verifying.Delete(key)
	if err := a.core.Inspect.Reverify(ctx, a.server(server), uri, wire.FromWindow); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// StopVerifying cancels VerifySkill. What it has read so far stays checked.
func (a *API) StopVerifying(server, uri string) {
	if stop, underWay := a.verifying.Load([2]string{server, uri}); underWay {
		stop.(context.CancelFunc)()
	}
}
