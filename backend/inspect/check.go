// Package inspect says what is wrong with a server, how its definitions have changed, and what they cost a model.
package inspect

import (
	"context"

	"patchbay/backend/check"
	"patchbay/backend/datafolder"
	"patchbay/backend/memo"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// Pool is what this package asks of the pool.
type Pool interface {
	Call(id int64) (pool.Result, error)
	Catalog(servers.Ref, registry.Kind) (*registry.List, error)
	HasListed(servers.Ref, registry.Kind) bool
	List(context.Context, servers.Ref, registry.Kind) (*registry.List, error)
	Masks(servers.Ref) pool.Masks
	Start(context.Context, servers.Ref, pool.Request, pool.CallOptions) (*pool.Running, error)
	State(servers.Ref) pool.State
	WithSession(context.Context, servers.Ref, wire.Stage, func(*session.Session) error) error
	OpenSession(servers.Ref) *session.Session
	SideConnection(servers.Ref, func(*session.Setup)) (*pool.SideConnection, error)
	Explain(servers.Ref, error, wire.Stage) error
}

// Inspector examines servers. It calls no tool. It is safe for concurrent use.
type Inspector struct {
	data    *datafolder.Folder
	servers *servers.Directory
	pool    Pool
}

// New returns an Inspector.
func New(data *datafolder.Folder, directory *servers.Directory, p Pool) *Inspector {
	return &Inspector{data: data, servers: directory, pool: p}
}

// CheckOptions says what Check may send. With the zero value it sends nothing,
// and reports on the catalog and on the frames of the latest connection.
type CheckOptions struct {
	Connect   bool // if need be; it implies Ask
	Ask       bool // try each declared capability and read each app, once on an open connection
	Revisions bool // try each revision, on connections of their own
	// VerifySkills reads every file of every skill, each as a call from this source.
	VerifySkills wire.Source
}

// Check returns a server's problems, with secrets masked. With an error it still
// returns what is known, which may be the error's cause.
func (i *Inspector) Check(ctx context.Context, ref servers.Ref, options CheckOptions) ([]check.Finding, error) {
	failure := i.try(ctx, ref, options)
	state := i.pool.State(ref)
	findings := i.masked(ref, append(state.Observer.Findings(), check.Instructions(state.Info.Instructions)...))
	findings = append(findings, i.goClientsOpinion(ref, state)...)
	for _, kind := range registry.Kinds {
		// Whoever asked for a connection does not want the last one's lists in its place.
		if options.Connect && !i.pool.HasListed(ref, kind) {
			continue
		}
		list, err := i.pool.Catalog(ref, kind)
		if err != nil {
			return nil, err
		}
		findings = append(findings, i.lint(ref, list, state.LastProtocol)...)
		if kind == registry.Tool {
			findings = append(findings, i.masked(ref, state.Observer.Apps.Findings(list))...)
		}
		if kind == registry.Skill {
			findings = append(findings, i.masked(ref, i.skillReads(ref).Findings(list))...)
		}
	}
	return findings, failure
}

// try sends what the options allow.
func (i *Inspector) try(ctx context.Context, ref servers.Ref, options CheckOptions) (err error) {
	if err := i.servers.Check(ref); err != nil {
		return err
	}
	// Only a sign-in is worth a retry. The window asks again on each listing, which a retry would cause.
	try := func(s *session.Session) error {
		err := s.TryCapabilities(ctx, options.Connect)
		if err == nil {
			i.tryApps(ctx, ref, s)
		}
		return err
	}
	if options.Connect {
		err = i.pool.WithSession(ctx, ref, wire.StageDiscovery, try)
	} else if s := i.pool.OpenSession(ref); s != nil && options.Ask {
		err = i.pool.Explain(ref, try(s), wire.StageDiscovery)
	}
	if err == nil && options.VerifySkills != "" {
		var skills *registry.List
		if skills, err = i.pool.Catalog(ref, registry.Skill); err == nil {
			err = i.VerifySkills(ctx, ref, skills.Definitions, options.VerifySkills)
		}
	}
	if err == nil && options.Revisions {
		err = i.pool.Explain(ref, i.tryRevisions(ctx, ref), wire.StageDiscovery)
	}
	return err
}

// lint checks a list once, however often its findings are read.
func (i *Inspector) lint(ref servers.Ref, list *registry.List, protocol string) []check.Finding {
	type key struct {
		list     *registry.List
		protocol string
	}
	findings, _ := memo.Get(i.data.Memo, key{list, protocol}, func() ([]check.Finding, int, error) {
		return i.masked(ref, check.Definitions(list, protocol)), 0, nil
	})
	return findings
}

func (i *Inspector) masked(ref servers.Ref, findings []check.Finding) []check.Finding {
	masks := i.pool.Masks(ref)
	for at := range findings {
		finding := &findings[at]
		finding.Subject, finding.Message = masks.Mask(finding.Subject), masks.Mask(finding.Message)
	}
	return findings
}

// CheckFile returns the problems of the definitions in a snapshot or a saved list, with what some hosts would do.
func CheckFile(path string, hosts ...string) (findings []check.Finding, err error) {
	file, err := ReadDefinitions(path)
	if file.Instructions != nil {
		findings = check.Instructions(*file.Instructions)
	}
	for _, kind := range registry.Kinds {
		if list := file.Lists[kind]; list != nil {
			findings = append(findings, check.Definitions(list, "")...)
			findings = append(findings, flawsOfSavedList(list, findings)...)
		}
	}
	return fileWithHosts(file.Lists[registry.Tool], file.Server, findings, hosts), err
}

// ReadDefinitions refuses a file that has no list.
func ReadDefinitions(path string) (registry.File, error) {
	file, err := registry.ReadFile(path)
	if err == nil && len(file.Lists) == 0 {
		err = registry.NotDefinitions(path)
	}
	return file, err
}
