package inspect_test

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"patchbay/backend/check"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/registry"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

const skillURI, skillHead = "skill://a/SKILL.md", "---\nname: a\ndescription: Does a.\n---\n"

func skillListed(body string) string {
	return fmt.Sprintf(`"result":{"ttlMs":0.000001,"skills":[{"uri":%q,"frontmatter":{"name":"a","description":"Does a."},"resources":[{"uri":%[1]q,"digest":"sha256:%x","size":%d}]}]}`,
		skillURI, sha256.Sum256([]byte(skillHead+body)), len(skillHead+body))
}

func skillRead(body string) string {
	return fmt.Sprintf(`"result":{"contents":[{"uri":%q,"text":%q}]}`, skillURI, skillHead+body)
}

func TestAFileIsNotJudgedByAListThatHasExpired(t *testing.T) {
	b := Open(t, Headless).Add(Served(t, "s", mcptest.Handler(mcptest.Options{
		Revision:     wire.Revision20260728,
		Capabilities: `{"resources":{},"extensions":{"io.modelcontextprotocol/skills":{}}}`,
		Replies:      map[string][]string{wire.ListSkills: {skillListed("1"), skillListed("2")}, wire.ReadResource: {skillRead("2")}},
	})))
	Must(b.Pool.List(t.Context(), b.Ref("s"), registry.Skill))(t)
	b.Do(wire.ReadResource, skillURI, "")
	skill := Must(b.Pool.Definition(b.Ref("s"), registry.Skill, skillURI))(t)
	Equal(t, b.Inspect.SkillFiles(b.Ref("s"), skill, skill.Manifest.Files...)[0].State, check.Verified)

	// Neither another resource nor each file of a verification costs a listing.
	b.Do(wire.ReadResource, "other://a", "")
	Check(t, b.Inspect.VerifySkills(t.Context(), b.Ref("s"), []*registry.Definition{skill}, wire.FromCLI))
	Equal(t, len(b.Seen("s", wire.ListSkills)), 2)
}

func TestAFileIsVerifiedOnlyWhileItsEntryAndItsConnectionLast(t *testing.T) {
	uri, listed, read := skillURI, skillListed, skillRead // this revision has no ttlMs
	b := Open(t, Headless).Add(Served(t, "s", mcptest.Handler(mcptest.Options{
		Capabilities: `{"resources":{},"extensions":{"io.modelcontextprotocol/skills":{}}}`,
		Replies: map[string][]string{
			wire.ListSkills:   {listed("1"), listed("2"), listed("3")},
			wire.ReadResource: {read("1"), read("2"), read("2"), read("3")},
		},
	})))
	state := func() check.Integrity {
		skill := Must(b.Pool.Definition(b.Ref("s"), registry.Skill, uri))(t)
		return b.Inspect.SkillFiles(b.Ref("s"), skill, skill.Manifest.Files...)[0].State
	}
	Must(b.Pool.List(t.Context(), b.Ref("s"), registry.Skill))(t)
	Equal(t, state(), check.Unread)
	b.Do(wire.ReadResource, uri, "")
	Equal(t, state(), check.Verified)

	// The author edits the file. Verifying takes the new entry.
	b.Do(wire.ReadResource, uri, "")
	Equal(t, state(), check.Differs)
	Check(t, b.Inspect.Reverify(t.Context(), b.Ref("s"), uri, wire.FromWindow))
	Equal(t, state(), check.Verified)

	Check(t, b.Pool.WithSession(t.Context(), b.Ref("s"), wire.StageDiscovery, func(s *session.Session) error {
		_, err := s.Relist(t.Context(), registry.Skill)
		return err
	}))
	Equal(t, state(), check.Unread)
	b.Do(wire.ReadResource, uri, "")
	Equal(t, state(), check.Verified)
	b.Pool.Disconnect(b.Ref("s"))
	Equal(t, state(), check.Unread)
}
