package servers

import (
	"cmp"
	"path/filepath"

	"patchbay/backend/events"
	"patchbay/backend/flow"
	"patchbay/backend/project"
	"patchbay/backend/reject"
)

// unusable is a project that is open and not in use.
type unusable struct{ path, remedy string }

// SuspendProject stops using the project of a file, until the user does what remedy says.
func (d *Directory) SuspendProject(path, remedy string) {
	d.LeaveProject()
	d.unusable.Store(&unusable{path, remedy})
	d.data.Events.Changed(events.Flows)
}

// NoteBroken says that the open project's file has problems. Its last good version stays in use, if there is one.
func (d *Directory) NoteBroken(path string) {
	p := d.Project()
	if p == nil {
		d.SuspendProject(path, "mend its "+project.FileName)
		return
	}
	lastGood := *p
	lastGood.isBroken = true
	d.setProject(&lastGood)
}

// CheckLoose refuses a flow that lies in a project's folder. Without its project, its names would mean the user's own servers.
func (d *Directory) CheckLoose(path string) error {
	folder := filepath.Dir(path)
	owner := cmp.Or(project.Find(folder), project.Find(flow.RealPath(folder)))
	if owner == "" {
		return nil
	}
	reason := "is not open: open that folder first"
	if open := d.unusable.Load(); open != nil && open.path == owner {
		reason = "cannot be used now: " + open.remedy
	}
	return reject.Invalid("%s belongs to the project in %s, which %s", filepath.Base(path), filepath.Dir(owner), reason)
}
