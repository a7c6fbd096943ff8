package flowrun

import (
	"cmp"
	"encoding/json"

	"github.com/tidwall/gjson"

	"patchbay/backend/eval"
	"patchbay/backend/reject"
	"patchbay/backend/textfile"
	"patchbay/backend/xslices"
)

// CompareFiles compares the evals in two files, each a run's JSON report or a flow's recorded turns.
func CompareFiles(before, after string) (eval.Comparison, error) {
	old, errBefore := resultsIn(before)
	now, errAfter := resultsIn(after)
	if err := cmp.Or(errBefore, errAfter); err != nil {
		return eval.Comparison{}, err
	}
	c := eval.Compare(old, now)
	if len(c.Worse)+len(c.Better)+c.Same == 0 {
		return c, reject.Invalid("%s and %s have no eval in common", before, after)
	}
	return c, nil
}

func resultsIn(path string) (results []eval.Result, err error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, reject.Invalid("%w", err)
	}
	if gjson.Valid(text) {
		results, err = resultsOfReports(cmp.Or(gjson.Get(text, "flows").Raw, text))
	} else if text, err = textfile.YAML(text); err == nil {
		var recording *eval.Recording
		if recording, err = eval.ParseRecording(text); err == nil {
			results = xslices.Map(recording.Cases, recording.Result)
		}
	}
	if err != nil {
		return nil, reject.Invalid("%s is neither the JSON report of a run nor recorded turns: %w", path, err)
	}
	if len(results) == 0 {
		return nil, reject.Invalid("%s has no eval that came to a verdict", path)
	}
	return results, nil
}

func resultsOfReports(text string) (results []eval.Result, err error) {
	var reports []Report
	err = json.Unmarshal([]byte(text), &reports)
	for _, report := range reports {
		for _, result := range report.EvalResults(true) {
			if len(reports) > 1 {
				result.ID = report.Path + ": " + result.ID
			}
			results = append(results, result)
		}
	}
	return results, err
}
