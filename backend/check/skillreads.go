package check

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

// Integrity is how a skill's file stands to the skill's entry.
type Integrity string

// The states of a file.
const (
	Unread       Integrity = "unread"
	Verified     Integrity = "verified"     // the bytes that were read have the entry's size and digest
	Unverifiable Integrity = "unverifiable" // it was read, and its skill is dynamic
	Differs      Integrity = "differs"
	Unreadable   Integrity = "unreadable"
)

// Failed reports whether a host must not use the file.
func (i Integrity) Failed() bool { return i == Differs || i == Unreadable }

// FileVerdict is what the latest read of a file has shown.
type FileVerdict struct {
	registry.SkillFile
	State   Integrity
	Problem string // a sentence, if it has failed
	CallID  int64  // of that read
	notes   []note
}

// fileRead is all that is kept of the answer to a read.
type fileRead struct {
	callID  int64
	failure string // why it gave no bytes
	digest  string
	size    int64
	notes   []note // about its text, each to follow its path

	frontmatter    map[string]any // of a SKILL.md
	badFrontmatter error
}

// SkillReads is what reading resources has shown on one connection to a server with skills. It is safe for concurrent use.
type SkillReads struct {
	byURI sync.Map
}

// Note takes the answer to a read, as it was sent.
func (s *SkillReads) Note(uri string, callID int64, reply *wire.Reply) {
	read := &fileRead{callID: callID}
	defer s.byURI.Store(uri, read)
	var content string
	if content, read.failure = contentOf(reply); read.failure != "" {
		return
	}
	read.digest, read.size = fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(content))), int64(len(content))
	if strings.HasSuffix(uri, "/"+registry.SkillMain) {
		read.frontmatter, read.badFrontmatter = frontmatterOf(content)
	}
	if strings.HasSuffix(uri, ".md") && utf8.ValidString(content) {
		read.notes = notesOnInstructions(content)
	}
}

// contentOf wants one content, so that all that is shown of a file is what was checked.
func contentOf(reply *wire.Reply) (content, failure string) {
	if reply.IsError {
		return "", "the server answered " + wire.Clip(wire.DescribeError(reply.Value), 2*longestPlace)
	}
	blocks := reply.Blocks()
	if len(blocks) != 1 || blocks[0].Kind != wire.ResourceBlock {
		return "", "the reply does not hold exactly one text or blob"
	}
	if !blocks[0].Base64 {
		return blocks[0].Payload.Str, ""
	}
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(blocks[0].Payload.Str, "=\r\n"))
	if err != nil {
		return "", "its blob is not base64"
	}
	return string(decoded), ""
}

func notesOnInstructions(text string) []note {
	var v verdict
	if hidden := Invisible(strings.TrimPrefix(text, "\uFEFF")); hidden != nil {
		v.add(invisibleCharacter, "has %s.", codePoints(hidden))
	}
	if words := covertInstruction(text); words != "" {
		v.add(covertInstructions, "says %q.", words)
	}
	return v.notes
}

// Relisted forgets the files of each skill whose entry is new or has changed: they were read of another version.
func (s *SkillReads) Relisted(before, now *registry.List) {
	for _, skill := range now.Definitions {
		if earlier := before.Find(skill.Name); earlier == nil || earlier.Raw != now.Find(skill.Name).Raw {
			s.Forget(skill)
		}
	}
}

// Forget makes a skill's files unread.
func (s *SkillReads) Forget(skill *registry.Definition) {
	for _, file := range skill.Manifest.Files {
		s.byURI.Delete(file.URI)
	}
}

// Verdict compares the latest read of a file with its skill's entry.
func (s *SkillReads) Verdict(skill *registry.Definition, file registry.SkillFile) FileVerdict {
	stored, isRead := s.byURI.Load(file.URI)
	if !isRead {
		return FileVerdict{SkillFile: file, State: Unread}
	}
	read := stored.(*fileRead)
	judged := FileVerdict{SkillFile: file, State: Verified, CallID: read.callID, notes: read.notes}
	name := wire.Clip(file.Path, longestPlace)
	switch difference := read.differenceFrom(skill, file); {
	case read.failure != "":
		judged.State, judged.Problem = Unreadable, name+" cannot be read: "+read.failure+"."
	case difference != "":
		judged.State, judged.Problem = Differs, name+" "+difference+"."
	case skill.Manifest.Dynamic:
		judged.State = Unverifiable
	}
	return judged
}

func (r *fileRead) differenceFrom(skill *registry.Definition, file registry.SkillFile) string {
	switch {
	case skill.Manifest.Dynamic:
	case file.Digest == "" || file.Size < 0:
		return "has no digest or no size in the entry"
	case r.size != file.Size:
		return fmt.Sprintf("has %s bytes, and the entry says %s", humanize.Comma(r.size), humanize.Comma(file.Size))
	case r.digest != file.Digest:
		return fmt.Sprintf("has the digest %.19s…, and the entry says %.19s…", r.digest, file.Digest)
	}
	if file.URI != skill.Name { // the SKILL.md of a nested skill is an ordinary file here
		return ""
	}
	if r.badFrontmatter != nil {
		return "has no frontmatter that can be read: " + wire.Clip(r.badFrontmatter.Error(), longestPlace)
	}
	if fields := differingFields(r.frontmatter, skill.Manifest.Frontmatter.Raw); len(fields) > 0 {
		return "and the entry's frontmatter differ in " + few(fields, ", ")
	}
	return ""
}

// Findings reports what is wrong with the files that have been read.
func (s *SkillReads) Findings(skills *registry.List) (findings []Finding) {
	for i, skill := range skills.Definitions {
		var v verdict
		for _, file := range skill.Manifest.Files {
			judged := s.Verdict(skill, file)
			if judged.State.Failed() {
				v.add(skillMismatch, "%s", judged.Problem)
			}
			for _, n := range judged.notes {
				v.add(n.rule, "%s %s", wire.Clip(file.Path, longestPlace), n.sentence)
			}
		}
		if v.notes != nil {
			findings = append(findings, v.about(skill, i, nil)...)
		}
	}
	return findings
}
