package load

import (
	"math"
	"sync"
	"time"

	hdr "github.com/HdrHistogram/hdrhistogram-go"
)

// longestLatency is where the histograms end; they count microseconds.
const longestLatency = 24 * time.Hour

// Meter runs a plan and holds its measurements. It may be read meanwhile.
type Meter struct {
	plan Plan

	mu           sync.Mutex
	began, ended time.Time
	latencies    *hdr.Histogram
	least, most  int64 // exact, where the histogram rounds
	total        int64
	timeline     timeline
	causes       causes
	questions    int
}

// NewMeter returns a meter for a plan that has passed its Check.
func NewMeter(plan Plan) *Meter {
	plan.Concurrency = min(plan.Concurrency, plan.Calls)
	return &Meter{plan: plan, latencies: newHistogram(3)}
}

func newHistogram(digits int) *hdr.Histogram {
	return hdr.New(1, longestLatency.Microseconds(), digits)
}

func (m *Meter) begin() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.latencies.Reset()
	m.least, m.most, m.total, m.questions = math.MaxInt64, 0, 0, 0
	m.timeline, m.causes = timeline{width: firstWidth}, causes{}
	m.began, m.ended = time.Now(), time.Time{}
}

func (m *Meter) end() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.ended = time.Now()
}

func (m *Meter) add(latency time.Duration, fault *Fault) {
	micros := min(max(latency, time.Microsecond), longestLatency).Microseconds()
	m.mu.Lock()
	defer m.mu.Unlock()
	_ = m.latencies.RecordValue(micros) // it is within the range
	m.least, m.most, m.total = min(m.least, micros), max(m.most, micros), m.total+micros
	m.timeline.add(time.Since(m.began), micros, fault != nil)
	if fault != nil {
		m.causes.add(fault)
	}
}

// Asked counts a question from the server.
func (m *Meter) Asked() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.questions++
}

// Report returns what has been measured so far.
func (m *Meter) Report() Report {
	m.mu.Lock()
	defer m.mu.Unlock()
	done := m.latencies.TotalCount()
	summary := Summary{
		Planned: m.plan.Calls, Concurrency: m.plan.Concurrency, Calls: int(done), Errors: m.causes.commonestFirst(), Questions: m.questions,
	}
	for _, cause := range summary.Errors {
		summary.Failed += cause.Count
	}
	elapsed := m.ended.Sub(m.began)
	if m.ended.IsZero() && !m.began.IsZero() {
		elapsed = time.Since(m.began)
	}
	summary.DurationMs = milliseconds(elapsed.Microseconds())
	if done == 0 {
		return Report{Summary: summary, Plot: Plot{Histogram: []Bin{}, Timeline: []Moment{}}}
	}
	at := func(percentile float64) float64 { return percentileOf(m.latencies, percentile, m.most) }
	summary.Throughput = math.Round(100*float64(done)/max(elapsed, time.Microsecond).Seconds()) / 100
	summary.Latency = Latency{
		Min: milliseconds(m.least), Mean: milliseconds(m.total / done), P50: at(50), P90: at(90), P99: at(99), Max: milliseconds(m.most),
	}
	return Report{Summary: summary, Plot: Plot{Histogram: binsOf(m.latencies, m.least, m.most), Timeline: m.timeline.moments(elapsed)}}
}

// percentileOf never rounds up past the slowest call.
func percentileOf(latencies *hdr.Histogram, percentile float64, most int64) float64 {
	return milliseconds(min(latencies.ValueAtPercentile(percentile), most))
}

func milliseconds(micros int64) float64 { return float64(micros) / 1000 }
