package load

import (
	"math"
	"time"

	hdr "github.com/HdrHistogram/hdrhistogram-go"
)

const (
	mostBins   = 40
	mostSpans  = 64
	firstWidth = 2 * time.Millisecond
)

// Plot is the shape of a run's latencies.
type Plot struct {
	Histogram []Bin    `json:"histogram"`
	Timeline  []Moment `json:"timeline"`
}

// Bin counts the calls in a range of latency. Each is wider than the last by the same factor.
type Bin struct {
	FromMs float64 `json:"fromMs"`
	ToMs   float64 `json:"toMs"`
	Count  int     `json:"count"`
}

// Moment is the calls that ended in one span of the run.
type Moment struct {
	AtMs   float64 `json:"atMs"` // the end of the span
	Calls  int     `json:"calls"`
	Failed int     `json:"failed"`
	P50    float64 `json:"p50"`
	P99    float64 `json:"p99"`
}

func binsOf(latencies *hdr.Histogram, least, most int64) []Bin {
	spread := math.Log(float64(most) / float64(least))
	// Bins narrower than the measurement would leave false gaps.
	bins := make([]Bin, max(1, min(mostBins, int(spread/max(0.01, 1/float64(least))))))
	edge := func(i int) float64 {
		return milliseconds(int64(math.Round(float64(least) * math.Exp(spread*float64(i)/float64(len(bins))))))
	}
	for i := range bins {
		bins[i] = Bin{FromMs: edge(i), ToMs: edge(i + 1)}
	}
	at := 0
	for _, bar := range latencies.Distribution() {
		for at < len(bins)-1 && milliseconds(bar.From) >= bins[at].ToMs {
			at++
		}
		bins[at].Count += int(bar.Count)
	}
	return bins
}

// timeline cuts a run of any length into a bounded number of spans, by
// doubling their width whenever it runs out.
type timeline struct {
	width time.Duration
	spans [mostSpans]*span // nil where no call ended
}

type span struct {
	latencies *hdr.Histogram
	most      int64
	failed    int
}

func (t *timeline) add(at time.Duration, micros int64, failed bool) {
	for at/t.width >= mostSpans {
		t.widen()
	}
	if t.spans[at/t.width] == nil {
		t.spans[at/t.width] = &span{latencies: newHistogram(2)}
	}
	current := t.spans[at/t.width]
	_ = current.latencies.RecordValue(micros) // it is within the range
	if current.most = max(current.most, micros); failed {
		current.failed++
	}
}

func (t *timeline) widen() {
	var wider [mostSpans]*span
	for i, narrow := range t.spans {
		if into := wider[i/2]; into == nil {
			wider[i/2] = narrow
		} else if narrow != nil {
			into.latencies.Merge(narrow.latencies)
			into.most, into.failed = max(into.most, narrow.most), into.failed+narrow.failed
		}
	}
	t.width, t.spans = 2*t.width, wider
}

func (t *timeline) moments(elapsed time.Duration) (moments []Moment) {
	for i, s := range t.spans {
		if s != nil {
			moments = append(moments, Moment{
				AtMs: milliseconds(min(time.Duration(i+1)*t.width, elapsed).Microseconds()), Calls: int(s.latencies.TotalCount()), Failed: s.failed,
				P50: percentileOf(s.latencies, 50, s.most), P99: percentileOf(s.latencies, 99, s.most),
			})
		}
	}
	return moments
}
