package inspect

import (
	"context"
	"strings"

	"golang.org/x/sync/errgroup"

	"patchbay/backend/check"
	"patchbay/backend/events"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/suggest"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// readsAtOnce is how many of the skills' files are asked for together.
const readsAtOnce = 8

// FindSkill connects, and returns the skill with a name or a URI. A list may be partial, so any other URI is asked for.
func (i *Inspector) FindSkill(ctx context.Context, ref servers.Ref, name string, source wire.Source) (*registry.Definition, error) {
	list, err := i.pool.List(ctx, ref, registry.Skill)
	if skill := list.Find(name); skill != nil {
		return skill, nil
	}
	if strings.Contains(name, ":") && i.pool.State(ref).Info.HasSkills() {
		return i.getSkill(ctx, ref, name, source)
	}
	if err != nil {
		return nil, err
	}
	named := xslices.Filter(list.Definitions, func(d *registry.Definition) bool { return d.Label == name || d.SkillName() == name })
	switch len(named) {
	case 0:
		names := xslices.Map(list.Definitions, (*registry.Definition).SkillName)
		return nil, reject.NotFound("%s lists no skill called %q%s", ref, name, suggest.After(name, names))
	case 1:
		return named[0], nil
	}
	uris := strings.Join(xslices.Map(named, func(d *registry.Definition) string { return d.Name }), ", ")
	return nil, reject.Invalid("%d skills are called %q, so give a URI: %s", len(named), name, wire.Clip(i.pool.Masks(ref).Mask(uris), 1000))
}

func (i *Inspector) getSkill(ctx context.Context, ref servers.Ref, uri string, source wire.Source) (*registry.Definition, error) {
	reply, err := i.ask(ctx, ref, pool.Request{Method: wire.GetSkill, Arguments: wire.Object("uri", wire.Quote(uri))}, source)
	if err != nil {
		return nil, err
	}
	if skill := registry.ParseJSON(registry.Skill, "["+reply.Member("skill").Raw+"]").Find(uri); skill != nil {
		return skill, nil
	}
	why := "the entry of another URI, or none"
	if reply.IsError {
		why = "an error: " + wire.DescribeError(reply.Value)
	}
	failure := wire.Failf(wire.StageCall, "the server answered %s with %s", wire.GetSkill, why)
	failure.Refused = true
	return nil, i.pool.Explain(ref, failure, wire.StageCall)
}

// ask makes a call, and fails unless the server answers.
func (i *Inspector) ask(ctx context.Context, ref servers.Ref, request pool.Request, source wire.Source) (*wire.Reply, error) {
	running, err := i.pool.Start(ctx, ref, request, pool.CallOptions{Source: source})
	if err != nil {
		return nil, err
	}
	switch result, err := running.Wait(); {
	case result.Failure != nil:
		return nil, result.Failure
	case result.Reply == nil:
		return nil, context.Canceled
	default:
		return result.Reply, err
	}
}

// ReadOfSkillFile is the request for a file, whose URI is never taken for a template.
func ReadOfSkillFile(file registry.SkillFile) pool.Request {
	request := pool.Request{Method: wire.ReadResource, Name: file.URI}
	if request.Composed() || request.Kind() == registry.Template {
		request.Name, request.Arguments = "", wire.Object("uri", wire.Quote(file.URI))
	}
	return request
}

// VerifySkills reads every file of the skills, each as a call. It stops at the first that gets no answer. SkillFiles has the outcomes.
func (i *Inspector) VerifySkills(ctx context.Context, ref servers.Ref, skills []*registry.Definition, source wire.Source) error {
	var files []registry.SkillFile
	reads := &i.pool.State(ref).Observer.Skills
	for _, skill := range skills {
		reads.Forget(skill)
		files = append(files, skill.Manifest.Files...)
	}
	i.data.Events.Changed(events.Servers)
	group, reading := errgroup.WithContext(ctx)
	group.SetLimit(readsAtOnce)
	asked := map[string]bool{"": true} // a nested skill's files are also those of the skill around it
	for _, file := range files {
		if asked[file.URI] {
			continue
		}
		asked[file.URI] = true
		group.Go(func() error {
			if reading.Err() != nil {
				return reading.Err()
			}
			request := ReadOfSkillFile(file)
			request.SkillsListed = true
			_, err := i.ask(reading, ref, request, source)
			return err
		})
	}
	return group.Wait()
}

// Reverify lists the skills again, since one that was edited has new digests, and verifies one of them.
func (i *Inspector) Reverify(ctx context.Context, ref servers.Ref, uri string, source wire.Source) error {
	err := i.pool.WithSession(ctx, ref, wire.StageDiscovery, func(s *session.Session) error {
		_, err := s.Relist(ctx, registry.Skill)
		return err
	})
	if err != nil {
		return err
	}
	skill, err := i.FindSkill(ctx, ref, uri, source)
	if err != nil {
		return err
	}
	return i.VerifySkills(ctx, ref, []*registry.Definition{skill}, source)
}

// SkillFiles says how some files of a skill stand, by their latest reads on the open connection. It sends nothing.
func (i *Inspector) SkillFiles(ref servers.Ref, skill *registry.Definition, files ...registry.SkillFile) []check.FileVerdict {
	reads, masks := i.skillReads(ref), i.pool.Masks(ref)
	return xslices.Map(files, func(file registry.SkillFile) check.FileVerdict {
		verdict := reads.Verdict(skill, file)
		if verdict.Problem != "" {
			verdict.Problem = masks.Mask(verdict.Problem)
		}
		return verdict
	})
}

// skillReads is empty without a connection: the cached entries are masked, and the server may have changed since.
func (i *Inspector) skillReads(ref servers.Ref) *check.SkillReads {
	if state := i.pool.State(ref); state.Status == session.Connected && i.pool.HasListed(ref, registry.Skill) {
		return &state.Observer.Skills
	}
	return &check.SkillReads{}
}

// SkillFindings is Check for one skill, without the failures that SkillFiles gives.
func (i *Inspector) SkillFindings(ref servers.Ref, uri string) ([]check.Finding, error) {
	list, err := i.pool.Catalog(ref, registry.Skill)
	if err != nil {
		return nil, err
	}
	ofIt := func(f check.Finding) bool { return f.Subject == uri && !f.OfSkillFile() }
	findings := xslices.Filter(i.lint(ref, list, i.pool.State(ref).LastProtocol), ofIt)
	return append(findings, i.masked(ref, xslices.Filter(i.skillReads(ref).Findings(list), ofIt))...), nil
}
