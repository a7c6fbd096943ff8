package load

import (
	"encoding/json"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

// Report is all that is kept of a run.
type Report struct {
	Summary Summary `json:"load"`
	Plot    Plot    `json:"plot"`
}

// Summary is a run's figures. They cover each call that ended, well or not.
type Summary struct {
	Planned     int     `json:"planned"`
	Concurrency int     `json:"concurrency"`
	Calls       int     `json:"calls"`
	Failed      int     `json:"failed"`
	DurationMs  float64 `json:"durationMs"`
	Throughput  float64 `json:"throughput"` // calls a second
	Latency     Latency `json:"latencyMs"`
	Errors      []Cause `json:"errors"`    // the commonest first
	Questions   int     `json:"questions"` // from the server, all cancelled
}

// Latency is in milliseconds. Percentiles are exact to three digits.
type Latency struct {
	Min  float64 `json:"min"`
	Mean float64 `json:"mean"`
	P50  float64 `json:"p50"`
	P90  float64 `json:"p90"`
	P99  float64 `json:"p99"`
	Max  float64 `json:"max"`
}

// Duration is how long the calls took, without connecting.
func (s Summary) Duration() time.Duration {
	return time.Duration(s.DurationMs * float64(time.Millisecond))
}

// Reply returns the report in the form that the history keeps: a note in place
// of a reply. Its value is the Summary alone, which is what a diff compares.
func (r Report) Reply() *wire.Reply {
	encoded, _ := json.Marshal(r) // every number is finite
	frame := wire.Text("", wire.Note, string(encoded))
	return &wire.Reply{Frame: frame, Path: wire.LoadReportPath, Value: gjson.Get(frame.Body, wire.LoadReportPath)}
}

// ReportOf undoes Reply. It returns nil for any other reply, and for a report
// that is broken, as one from a recording may be.
func ReportOf(reply *wire.Reply) *Report {
	var report Report
	if reply == nil || reply.Path != wire.LoadReportPath || json.Unmarshal([]byte(reply.Frame.Body), &report) != nil {
		return nil
	}
	plot := report.Plot
	if report.Summary.Errors == nil || plot.Histogram == nil || plot.Timeline == nil || len(plot.Histogram) > mostBins || len(plot.Timeline) > mostSpans {
		return nil
	}
	return &report
}
