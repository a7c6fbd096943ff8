package session

import (
	"fmt"

	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

// skillsCapability is the path of the extension's declaration.
const skillsCapability = `extensions.io\.modelcontextprotocol/skills`

// HasSkills reports whether the server declares the skills extension.
func (i Info) HasSkills() bool { return i.Capabilities.Get(skillsCapability).Exists() }

// trySkills checks what the extension demands besides its list. It reads no file.
func (s *Session) trySkills(skills *registry.List) {
	if !s.Info().Capabilities.Get("resources").Exists() {
		s.rpc.blame(nil, wire.UndeclaredCapability, wire.ReadResource, "The server declares skills but not resources, through which their files are read.")
	}
	ctx, cancel := s.patience(wire.GetSkill)
	defer cancel()
	uri := firstName(skills, "skill://patchbay-check/"+registry.SkillMain)
	reply, err := s.rpc.request(ctx, nil, wire.GetSkill, wire.Object("uri", wire.Quote(uri)))
	switch {
	case err != nil && s.rpc.serversDoing(err):
		s.unserved("skills", wire.GetSkill, err.Error())
	case err != nil:
	case reply.Code() == wire.CodeMethodNotFound:
		s.unserved("skills", wire.GetSkill, wire.DescribeError(reply.Value))
	case reply.IsError && uri != "" && skills.Find(uri) != nil:
		s.unserved("skills", wire.GetSkill, fmt.Sprintf("for %.160q, which it lists, it answers %s", uri, wire.DescribeError(reply.Value)))
	}
}
