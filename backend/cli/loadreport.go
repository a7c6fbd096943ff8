package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"patchbay/backend/load"
)

const (
	histogramRows  = 10
	histogramWidth = 36
)

func (o *output) printLoad(ctx context.Context, id int64, report *load.Report, as format) error {
	if !as.wanted() {
		o.text(loadText(report))
		return nil
	}
	return as.print(ctx, o, loadJSON(id, report))
}

// loadJSON is "" for no report.
func loadJSON(id int64, report *load.Report) string {
	if report == nil {
		return ""
	}
	encoded, _ := json.Marshal(struct { // every number is finite
		ID int64 `json:"id,omitempty"`
		load.Summary
		load.Plot
	}{max(id, 0), report.Summary, report.Plot})
	return string(encoded)
}

func loadText(report *load.Report) string {
	s := report.Summary
	var text strings.Builder
	row := func(label, format string, args ...any) {
		fmt.Fprintf(&text, "%-13s%s\n", label, fmt.Sprintf(format, args...))
	}
	calls := grouped(s.Calls)
	if s.Calls < s.Planned {
		calls += " of " + grouped(s.Planned)
	}
	row("calls", "%s in %s", calls, latencyText(s.DurationMs))
	row("concurrency", "%d", s.Concurrency)
	row("throughput", "%s", rateText(s.Throughput))
	row("errors", "%s", grouped(s.Failed))
	for _, cause := range s.Errors {
		kind := string(cause.Outcome)
		if cause.Code != 0 {
			kind += " " + strconv.FormatInt(cause.Code, 10)
		}
		if cause.Merged {
			kind += " (several messages)"
		}
		row("", "%*s  %s", len(grouped(s.Failed)), grouped(cause.Count), escapeLine(strings.TrimSuffix(kind+": "+cause.Message, ": ")))
	}
	if s.Questions > 0 {
		row("questions", "%s cancelled", grouped(s.Questions))
	}
	if l := s.Latency; s.Calls > 0 {
		row("latency", "p50 %s   p90 %s   p99 %s   max %s", latencyText(l.P50), latencyText(l.P90), latencyText(l.P99), latencyText(l.Max))
		text.WriteString("\n" + histogramText(report.Plot.Histogram))
	}
	return text.String()
}

func histogramText(bins []load.Bin) string {
	var rows []load.Bin
	tallest := 1
	for group := range slices.Chunk(bins, max(1, (len(bins)+histogramRows-1)/histogramRows)) {
		row := load.Bin{ToMs: group[len(group)-1].ToMs}
		for _, bin := range group {
			row.Count += bin.Count
		}
		rows, tallest = append(rows, row), max(tallest, row.Count)
	}
	var text strings.Builder
	for _, row := range rows {
		bar := strings.Repeat("█", max(0, int(histogramWidth*float64(row.Count)/float64(tallest))))
		if bar == "" && row.Count > 0 {
			bar = "▏"
		}
		fmt.Fprintf(&text, "≤ %9s  %-*s  %*s\n", latencyText(row.ToMs), histogramWidth, bar, len(grouped(tallest)), grouped(row.Count))
	}
	return text.String()
}

func grouped(count int) string { return humanize.Comma(int64(count)) }

func rateText(perSecond float64) string {
	if perSecond < 100 {
		return threeDigits(perSecond) + " calls/s"
	}
	return grouped(int(perSecond+0.5)) + " calls/s"
}

func latencyText(ms float64) string {
	if ms >= 1000 {
		return threeDigits(ms/1000) + " s"
	}
	return threeDigits(ms) + " ms"
}

func threeDigits(value float64) string {
	decimals := 3
	for limit := 1.0; value >= limit && decimals > 0; limit *= 10 {
		decimals--
	}
	return strconv.FormatFloat(value, 'f', decimals, 64)
}
