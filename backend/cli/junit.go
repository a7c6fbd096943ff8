package cli

import (
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"patchbay/backend/flow"
	"patchbay/backend/flowrun"
	"patchbay/backend/xslices"
)

// junitSuite is a flow, or at the root all of them.
type junitSuite struct {
	Name     string       `xml:"name,attr"`
	Tests    int          `xml:"tests,attr"`
	Failures int          `xml:"failures,attr"`
	Errors   int          `xml:"errors,attr"`
	Skipped  int          `xml:"skipped,attr"`
	Time     seconds      `xml:"time,attr"`
	Suites   []junitSuite `xml:"testsuite"`
	Cases    []junitCase  `xml:"testcase"`
}

// junitCase is a step, or one of its cases. A failure is an unmet expectation, and an error is no answer or a file that cannot be run.
type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Line    int           `xml:"line,attr"`
	Time    seconds       `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *struct{}     `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

type seconds float64

// MarshalText avoids an exponent, which readers of JUnit refuse.
func (s seconds) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%.3f", float64(s)), nil }

// writeJUnit does nothing for an empty path.
func writeJUnit(path string, reports []flowrun.Report) error {
	if path == "" {
		return nil
	}
	if extension := filepath.Ext(path); extension == ".yaml" || extension == ".yml" {
		return errors.New("--junit takes the report's file, and would overwrite " + path)
	}
	all := junitSuite{Name: "patchbay", Suites: xslices.Map(reports, suiteOf)}
	for _, suite := range all.Suites {
		all.Tests, all.Failures, all.Errors = all.Tests+suite.Tests, all.Failures+suite.Failures, all.Errors+suite.Errors
		all.Skipped, all.Time = all.Skipped+suite.Skipped, all.Time+suite.Time
	}
	var text strings.Builder
	encoder := xml.NewEncoder(&text)
	encoder.Indent("", "  ")
	err := errors.Join(encoder.EncodeElement(all, xml.StartElement{Name: xml.Name{Local: "testsuites"}}), os.MkdirAll(filepath.Dir(path), 0o755))
	if err == nil {
		err = os.WriteFile(path, []byte(xml.Header+text.String()+"\n"), 0o644)
	}
	if err != nil {
		return fmt.Errorf("--junit: %w", err)
	}
	return nil
}

func suiteOf(report flowrun.Report) junitSuite {
	suite := junitSuite{Name: escapeLine(report.Path), Time: seconds(report.Ms / 1000)}
	steps := report.Tests()
	if len(report.Problems) > 0 {
		steps = append(steps, flow.StepReport{ID: "load", Line: report.Problems[0].Line, State: flow.Failed, Problems: report.Problems})
	}
	for i, step := range steps {
		entry := junitCase{Name: escapeLine(step.ID), Class: suite.Name, File: suite.Name, Line: step.Line, Time: seconds(step.Ms / 1000)}
		entry.Output = strings.TrimSpace(evalRemark(step.Evals))
		if step.State == flow.Skipped {
			entry.Skipped, suite.Skipped = &struct{}{}, suite.Skipped+1
		}
		if step.State == flow.Failed {
			text := stepFailure(report.Path, step)
			first, _, _ := strings.Cut(text, "\n")
			if problem := (&junitProblem{first, text}); step.Failure != nil || len(report.Problems) > 0 && i == len(steps)-1 {
				entry.Error, suite.Errors = problem, suite.Errors+1
			} else {
				entry.Failure, suite.Failures = problem, suite.Failures+1
			}
		}
		suite.Cases, suite.Tests = append(suite.Cases, entry), suite.Tests+1
	}
	return suite
}
