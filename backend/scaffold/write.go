package scaffold

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/flow"
	"patchbay/backend/platform"
	"patchbay/backend/project"
	"patchbay/backend/servers"
	"patchbay/backend/textfile"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// Write makes the project's file, which must not be there.
func (s *Scaffolder) Write(draft Draft) error { return create(draft.Path, draft.Text) }

func create(path, text string) error {
	if _, err := os.Lstat(path); err == nil {
		return &fs.PathError{Op: "create", Path: path, Err: fs.ErrExist}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return flow.Save(path, "", text)
}

// ApproveOwn approves the servers that a draft took from the user, if the project is that draft.
func (s *Scaffolder) ApproveOwn(p *servers.Project, draft Draft) (err error) {
	for _, ref := range p.Refs() {
		if p.Text == draft.Text && slices.Contains(draft.Own, ref.Name) {
			err = errors.Join(err, s.servers.Give(s.servers.ConsentToRun(ref)))
		}
	}
	return err
}

// Filled is what Fill has done.
type Filled struct {
	Written  []string  `json:"written"` // full paths
	Failures []Failure `json:"failures"`
	Notes    []string  `json:"notes"`
}

// Failure is why a server has got no snapshot, or no flow.
type Failure struct {
	Server  string        `json:"server"`
	Failure *wire.Failure `json:"failure"`
}

// Fill adds what a project lacks: a line that keeps its secrets out of git, and for each server
// a snapshot and a first flow. It starts those servers, and calls only tools that are marked read-only.
func (s *Scaffolder) Fill(ctx context.Context, p *servers.Project, overrides config.Server) (Filled, error) {
	filled := Filled{Written: []string{}, Failures: []Failure{}}
	if path, err := ignoreEnvFiles(p.Project); err != nil {
		return filled, err
	} else if path != "" {
		filled.Written = append(filled.Written, path)
	}
	filled.Notes = append([]string{}, exposed(ctx, p.Project)...)
	flows, _ := p.FindFlows(nil) // there may be no folder yet
	called := serversOf(flows)
	for _, ref := range p.Refs() {
		ref = ref.With(overrides)
		var err error
		if _, missing := os.Lstat(ref.Snapshot()); missing != nil {
			if err = s.tester.WriteSnapshot(ctx, p, ref); err == nil {
				filled.Written = append(filled.Written, ref.Snapshot())
			}
		}
		path := filepath.Join(p.Flows.Path, project.FileStem(ref.Name)+flow.Suffix)
		isCalled := slices.Contains(called, ref.Name) || len(p.Refs()) == 1 && len(flows) > 0
		if _, missing := os.Lstat(path); err == nil && missing != nil && !isCalled {
			if err = s.writeStarter(ctx, ref, path); err == nil {
				filled.Written = append(filled.Written, path)
			}
		}
		if ctx.Err() != nil {
			return filled, ctx.Err()
		}
		if err != nil {
			filled.Failures = append(filled.Failures, Failure{ref.Name, wire.AsFailure(err, wire.StageDiscovery)})
		}
	}
	return filled, nil
}

// ignoreEnvFiles adds to the project's .gitignore, and returns its path if it had to.
func ignoreEnvFiles(p *project.Project) (string, error) {
	path := filepath.Join(p.Root(), ".gitignore")
	before, err := textfile.Read(path)
	if _, missing := os.Lstat(path); err != nil && missing == nil {
		return "", err
	}
	text, ending := before, "\n"
	if strings.Contains(text, "\r\n") {
		ending = "\r\n"
	}
	for _, environment := range p.Environments {
		name, err := filepath.Rel(p.Root(), environment.EnvFile)
		if name = filepath.ToSlash(name); err != nil || !filepath.IsLocal(name) || ignores(text, name) {
			continue
		}
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += ending
		}
		text += name + ending
	}
	if text == before {
		return "", nil
	}
	if err := p.CheckWritable(path); err != nil {
		return "", err
	}
	return path, flow.Save(path, before, text)
}

// exposed asks git which of the project's files of secrets it would still commit. With no git, or no repository, that is none.
func exposed(ctx context.Context, p *project.Project) (notes []string) {
	for _, environment := range p.Environments {
		git := exec.CommandContext(ctx, "git", "-c", "core.fsmonitor=false", "check-ignore", "--quiet", environment.EnvFile)
		git.Dir = p.Root()
		if exit, ran := errors.AsType[*exec.ExitError](git.Run()); ran && exit.ExitCode() == 1 {
			name := platform.Nearby(environment.EnvFile)
			notes = append(notes, "git does not ignore "+name+". If it is committed, run 'git rm --cached "+name+"' and replace its secrets. Otherwise save .gitignore as UTF-8.")
		}
	}
	return xslices.Unique(notes)
}

// ignores knows the plain patterns. For any other it says no, which costs a line too many.
func ignores(gitignore, name string) (ignored bool) {
	for line := range strings.Lines(gitignore) {
		pattern, negated := strings.CutPrefix(strings.TrimRight(line, " \r\n"), "!")
		if matches, _ := filepath.Match(strings.TrimPrefix(strings.TrimPrefix(pattern, "**"), "/"), name); matches {
			ignored = !negated
		}
	}
	return ignored
}
