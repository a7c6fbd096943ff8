package load

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"patchbay/backend/wire"
)

func TestEachCallIsMadeOnceWithAllPlacesTaken(t *testing.T) {
	var together sync.WaitGroup
	together.Add(8)
	made := make([]int, 200)
	meter := NewMeter(Plan{Calls: len(made), Concurrency: 8})
	err := meter.Run(t.Context(), func(_ context.Context, number int64) *Fault {
		if made[number-1]++; number <= 8 {
			together.Done()
			together.Wait()
		}
		return nil
	})
	if calls := meter.Report().Summary.Calls; err != nil || calls != len(made) || slices.Min(made) != 1 || slices.Max(made) != 1 {
		t.Fatalf("%d calls, %v: %v", calls, err, made)
	}
}

func TestOnlyUnbrokenSilenceEndsARun(t *testing.T) {
	silence := errors.New("timed out")
	meter := NewMeter(Plan{Calls: 100, Concurrency: 1})
	err := meter.Run(t.Context(), func(_ context.Context, number int64) *Fault {
		if number%3 == 0 && number <= 30 {
			return &Fault{Outcome: wire.ToolError}
		}
		return &Fault{Outcome: wire.Failed, Silence: silence}
	})
	if calls := meter.Report().Summary.Calls; !errors.Is(err, silence) || calls != 33 {
		t.Fatalf("%d calls, %v", calls, err)
	}
}

func TestCausesAreGroupedAndBounded(t *testing.T) {
	all := causes{}
	for i := range 500 {
		all.add(&Fault{Outcome: wire.ToolError, Message: fmt.Sprintf("order a%x-%d is locked", i, i)})
		all.add(&Fault{Outcome: wire.RPCError, Code: int64(i), Message: strings.Repeat("x", 1000)})
	}
	got := all.commonestFirst()
	want := []Cause{{wire.ToolError, 0, "order … is locked", 500, true}, {wire.RPCError, 0, "(other causes)", 501 - mostForms, true}}
	if len(got) != mostForms+1 || !slices.Equal(got[:2], want) || len(got[2].Message) > longestMessage+len("…") {
		t.Fatalf("got %v", got)
	}
}

func TestCausesThatDifferInAStatusAreCountedApart(t *testing.T) {
	for format, prefix := range map[string]string{"upstream answered %[1]d": "", "request r-%[2]d took %[3]dms: upstream answered %[1]d": "request … took …: "} {
		all := causes{}
		for i := range 280 {
			status := 500
			if i%7 >= 5 {
				status = 429
			}
			all.add(&Fault{Outcome: wire.ToolError, Message: fmt.Sprintf(format, status, i, i%50)})
		}
		want := []Cause{{wire.ToolError, 0, prefix + "upstream answered 500", 200, prefix != ""}, {wire.ToolError, 0, prefix + "upstream answered 429", 80, prefix != ""}}
		if got := all.commonestFirst(); !slices.Equal(got, want) {
			t.Errorf("got %v", got)
		}
	}
}

func TestManyStatusesStayApartWhileIDsAreLeftOut(t *testing.T) {
	statuses := []int{400, 401, 403, 404, 429, 500, 502, 503, 504, 522}
	for format, shown := range map[string]string{
		"upstream answered %[1]d":         "upstream answered %d",
		"req-%[2]d-status-%[1]d":          "req-…-status-%d",
		"%[3]s: %[1]d":                    "…: %d",
		"job %[2]x0-%[2]d-4a%[2]x: %[1]d": "job …: %d",
	} {
		all := causes{}
		for i := range 1000 {
			unevenID := strings.Repeat("x-", i%3) + strconv.Itoa(i)
			all.add(&Fault{Outcome: wire.ToolError, Message: fmt.Sprintf(format, statuses[i%10], i, unevenID)})
		}
		var want []Cause
		for _, status := range statuses {
			want = append(want, Cause{wire.ToolError, 0, fmt.Sprintf(shown, status), 100, strings.Contains(shown, "…")})
		}
		if got := all.commonestFirst(); !slices.Equal(got, want) {
			t.Errorf("%s: got %v", format, got)
		}
	}
}

func TestARowOfSeveralMessagesSaysSo(t *testing.T) {
	all := causes{}
	for i := range 90 {
		all.add(&Fault{Outcome: wire.ToolError, Message: fmt.Sprintf("code %d", 1000+i%9)})
		all.add(&Fault{Outcome: wire.ToolError, Message: strings.Repeat("trace ", 50) + []string{"locked", "gone"}[i%2]})
		all.add(&Fault{Outcome: wire.ToolError, Message: "waiting…"})
	}
	var merged []bool
	for _, cause := range all.commonestFirst() {
		merged = append(merged, cause.Merged)
	}
	if !slices.Equal(merged, []bool{true, true, false}) {
		t.Fatalf("got %v", all.commonestFirst())
	}
}

func TestAReportAccountsForEveryLatencyAndSurvivesStoring(t *testing.T) {
	latencies := rapid.SliceOfN(rapid.Int64Range(1, longestLatency.Microseconds()), 1, 40)
	for seed := range 20 {
		micros := latencies.Example(seed)
		meter := NewMeter(Plan{Calls: len(micros), Concurrency: 1})
		meter.begin()
		for i, latency := range micros {
			meter.began = meter.began.Add(-time.Duration(i*i) * time.Millisecond) // so that the timeline must widen
			meter.add(time.Duration(latency)*time.Microsecond, nil)
		}
		meter.end()
		report := meter.Report()
		inBins, inMoments := 0, 0
		for _, bin := range report.Plot.Histogram {
			inBins += bin.Count
		}
		for _, moment := range report.Plot.Timeline {
			inMoments += moment.Calls
		}
		slices.Sort(micros)
		median, got := milliseconds(micros[(len(micros)-1)/2]), report.Summary.Latency
		if inBins != len(micros) || inMoments != len(micros) || math.Abs(got.P50/median-1) > 0.001 || got.Max != milliseconds(slices.Max(micros)) {
			t.Fatalf("%v gave %+v", micros, report)
		}
		if stored := ReportOf(report.Reply()); !reflect.DeepEqual(stored, &report) {
			t.Fatalf("%+v came back as %+v", report, stored)
		}
	}
}
