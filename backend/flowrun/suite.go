package flowrun

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/flow"
	"patchbay/backend/flowfile"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// Suite is the flows that a command names, and what it gives them.
type Suite struct {
	Roots     []string // files, or folders with flows at or below them
	Variables []Variable
	Overrides config.Server // for every server
	Asking    Asking
}

// VariableNames returns the names of its variables.
func (s Suite) VariableNames() []string {
	return xslices.Map(s.Variables, func(variable Variable) string { return variable.Name })
}

// Variable is a value for a run. Text for a number or a boolean of the file keeps that type if it can.
type Variable struct {
	Name, Value string
	IsJSON      bool
}

// Loaded is a suite that has been read and checked.
type Loaded struct {
	Jobs   []Job
	Broken []Report // one for each file that cannot be run, which keeps the others from running too
	Unused []string // the variables that no flow uses
}

// Load reads and checks every file of a suite, before any is run.
func (r *Runner) Load(suite Suite) (loaded Loaded, err error) {
	paths, err := Find(suite.Roots)
	if err != nil {
		return Loaded{}, err
	}
	names := suite.VariableNames()
	for _, path := range paths {
		file, err := r.files.Load(path, names)
		if err != nil {
			return Loaded{}, err
		}
		job := Job{Path: path, File: file.With(suite.Overrides), Variables: variablesFor(file, suite.Variables), Asking: suite.Asking}
		loaded.Jobs = append(loaded.Jobs, job)
		problems := slices.Concat(r.unrunnable(file, job.Variables), textForBooleans(file, suite.Variables))
		if len(problems) > 0 {
			loaded.Broken = append(loaded.Broken, Refused(path, problems...))
		}
	}
	for _, name := range names {
		if loaded.Broken == nil && !slices.ContainsFunc(loaded.Jobs, func(job Job) bool { return job.File.Flow.Uses(name) }) {
			loaded.Unused = append(loaded.Unused, name)
		}
	}
	return loaded, nil
}

// Servers returns those of all its flows.
func (l Loaded) Servers() (refs []servers.Ref) {
	for _, job := range l.Jobs {
		refs = append(refs, job.File.Refs()...)
	}
	return refs
}

// Find returns each file once. A folder with no flow is an error, or a moved test would pass unseen.
func Find(roots []string) (paths []string, err error) {
	seen := map[string]bool{}
	for _, root := range roots {
		found, err := flow.Find(root, nil)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("no flow was found: %s has no *%s file", root, flow.Suffix)
		}
		for _, path := range found {
			// A linked file is a flow of its own, since its servers start in the link's folder.
			if place := filepath.Join(flow.RealPath(filepath.Dir(path)), filepath.Base(path)); !seen[place] {
				seen[place] = true
				paths = append(paths, path)
			}
		}
	}
	return paths, nil
}

// textForBooleans refuses words such as "no" and "0", which a condition would take for true.
func textForBooleans(file *flowfile.File, given []Variable) (problems flow.Problems) {
	if file.Flow == nil {
		return nil
	}
	for _, declared := range file.Flow.Vars {
		isOtherText := func(variable Variable) bool {
			return variable.Name == declared.Name && !variable.IsJSON && !slices.Contains([]string{"true", "false"}, strings.TrimSpace(variable.Value))
		}
		if gjson.Parse(declared.Value).IsBool() && slices.ContainsFunc(given, isOtherText) {
			message := "$" + declared.Name + " is a boolean, and jq takes any text for true: give it true or false"
			problems = append(problems, flow.Problem{Line: declared.Line, Message: message})
		}
	}
	return problems
}

// variablesFor returns JSON by name.
func variablesFor(file *flowfile.File, given []Variable) map[string]string {
	declared, values := map[string]string{}, map[string]string{}
	if file.Flow != nil {
		for _, variable := range file.Flow.Vars {
			declared[variable.Name] = variable.Value
		}
	}
	for _, variable := range given {
		old, text := gjson.Parse(declared[variable.Name]), gjson.Parse(variable.Value)
		alike := old.Type == gjson.Number && text.Type == gjson.Number || old.IsBool() && text.IsBool()
		values[variable.Name] = wire.Quote(variable.Value)
		if variable.IsJSON || alike && wire.CheckJSON(variable.Value) == nil {
			values[variable.Name] = strings.TrimSpace(variable.Value)
		}
	}
	return values
}
