package roster

import (
	"slices"

	"patchbay/backend/servers"
)

// Membership is a server's place in the open project.
type Membership struct {
	Name        string   `json:"name"` // as the project's file and its flows have it
	Environment string   `json:"environment"`
	Others      []string `json:"others"` // the other environments that have it
	File        string   `json:"file"`
	Line        int      `json:"line"`
	Rival       string   `json:"rival"` // what its name means without the project, if anything
}

// ListProject returns the project's servers in its present environment, in the order of its file.
func (r *Roster) ListProject() (listed []Server, err error) {
	p := r.servers.Project()
	for place, ref := range p.Refs() {
		if r.servers.IsSaved(ref.String()) { // the label means that one
			continue
		}
		public, _ := ref.Written().Hide()
		server := Server{
			Definition: public.Clone(), State: r.pool.State(ref), Unapproved: !r.servers.Approved(ref, nil),
			Revision: ref.Environment + "/" + ref.Version, Generation: p.Path,
			Project: &Membership{
				Name: ref.Name, Environment: ref.Environment, Others: r.otherEnvironments(p, ref),
				File: p.Path, Line: p.Current.Servers[place].Line, Rival: r.servers.Rival(ref),
			},
		}
		if server.CatalogRevision, err = r.pool.CatalogRevision(ref); err != nil {
			return nil, err
		}
		listed = append(listed, server)
	}
	return listed, nil
}

func (r *Roster) otherEnvironments(p *servers.Project, ref servers.Ref) []string {
	return slices.DeleteFunc(p.EnvironmentNames(), func(name string) bool {
		_, err := r.servers.InEnvironment(ref, name)
		return err != nil || name == ref.Environment
	})
}
