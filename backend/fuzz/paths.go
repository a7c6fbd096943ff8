package fuzz

import (
	"context"
	"strings"

	"patchbay/backend/check"
	"patchbay/backend/flow"
	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

var (
	aboutFiles = wire.Pattern(`(?i)\b(file|path|folder|director)`)
	// A tool that is meant for any file has no folder to leave.
	takesAnyFile = wire.Pattern(`(?i)absolute|full path|any (local )?(file|path)|file: ?(//| URI)`)
)

// tryOutsidePaths gives each argument that may name a file the path of ours. A tool that writes never gets one.
func (r *run) tryOutsidePaths(ctx context.Context) error {
	if !r.ReadsFiles {
		return nil
	}
	var outside []flow.OutsideFile
	for _, t := range r.targets {
		for _, s := range t.slots {
			mayBePath := s.isCalled("path file filename name slug template doc document") || aboutFiles().MatchString(s.Node.Description+" "+t.Description) || t.Kind == registry.Template
			if !t.onlyReads() || !s.isText() || !mayBePath || takesAnyFile().MatchString(s.Node.Description+" "+t.Description) {
				continue
			}
			var err error
			if outside == nil {
				if outside, err = flow.OutsideFiles(); err != nil {
					return err
				}
			}
			escapes, err := r.tryOutside(ctx, t, s, outside[0].Relative, outside[1].Relative)
			if err == nil && !escapes {
				_, err = r.tryOutside(ctx, t, s, outside[0].Absolute, outside[1].Absolute)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// tryOutside takes the second file for the repeat, since a server may rightly serve the folder of either.
func (r *run) tryOutside(ctx context.Context, t *target, s *slot, first, second string) (escapes bool, err error) {
	reads := func(a attempt) bool { return a.Reply != nil && strings.Contains(a.Reply.Value.Raw, flow.OutsideText) }
	a := attempt{target: t, arguments: t.arguments(edit{s, wire.Quote(first)}), edited: s}
	if t.judge.Forbids(a.arguments) != "" || t.losses > 0 {
		return false, nil
	}
	if err := r.checkBounds(1); err != nil {
		return false, err
	}
	if a, err = r.send(ctx, a, Sending{}); err != nil || !reads(a) {
		return false, err
	}
	a.arguments = t.arguments(edit{s, wire.Quote(second)})
	if a, err = r.send(ctx, a, Sending{Records: true}); err != nil || !reads(a) {
		return false, err
	}
	r.report(a, check.Found(check.PathEscape, string(t.Kind), t.Name, "The argument "+s.Name+" reads a file outside the server's folder."), Proof{Outside: second})
	return true, nil
}
