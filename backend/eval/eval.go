// Package eval is the arithmetic and the records of evals: when trials may stop, what a
// model was shown, the turns that it took, and how two runs differ. It is pure.
package eval

import "math"

// Goal is how many trials there may be, and how many of them must hold.
type Goal struct {
	Trials int `json:"trials"`
	Needed int `json:"needed"`
}

// NewGoal takes the share of trials that must hold.
func NewGoal(trials int, share float64) Goal {
	const slack = 1e-9 // 0.07 × 100 is a little over 7
	return Goal{trials, max(1, int(math.Ceil(float64(trials)*share-slack)))}
}

// IsSettled reports whether no further trial could change the verdict.
func (g Goal) IsSettled(s Score) bool {
	return s.Held >= g.Needed || s.Ran-s.Held > g.Trials-g.Needed
}

// Score is a pass rate, with its 95% Wilson interval.
type Score struct {
	Held int     `json:"held"`
	Ran  int     `json:"ran"`
	Rate float64 `json:"rate"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// NewScore returns that of some trials.
func NewScore(held, ran int) Score {
	if ran == 0 {
		return Score{High: 1}
	}
	const z = 1.959964
	n := float64(ran)
	rate := float64(held) / n
	middle, spread := rate+z*z/(2*n), z*math.Sqrt(rate*(1-rate)/n+z*z/(4*n*n))
	bound := func(scaled float64) float64 { return math.Round(max(0, scaled)/(1+z*z/n)*1e4) / 1e4 }
	return Score{held, ran, rate, bound(middle - spread), bound(middle + spread)}
}

// Report is how one prompt went. Its text is masked.
type Report struct {
	Prompt    string `json:"prompt"` // with a placeholder for each id that varies from run to run
	System    string `json:"system,omitempty"`
	Shown     string `json:"shown"` // the Digest of the definitions
	Model     string `json:"model"`
	WrittenBy string `json:"writtenBy,omitempty"`
	// Expected is the tool that should be taken first: "" for no tool, and nil if no expectation says.
	Expected *string `json:"expected,omitempty"`

	Goal    Goal     `json:"goal"`
	Score   Score    `json:"score"`
	Settled bool     `json:"settled"` // the trials have come to a verdict
	Tokens  int      `json:"tokens"`
	Calls   int      `json:"calls"`
	Trials  []Trial  `json:"trials"`
	Stale   []Change `json:"stale,omitempty"` // since its turns were recorded, which kept them from being replayed

	Unrecorded bool `json:"unrecorded,omitempty"` // there were no turns to replay
}

// Trial is one conversation, and its verdict.
type Trial struct {
	Held     bool     `json:"held"`
	Problems []string `json:"problems,omitempty"` // why it did not hold
	Replayed bool     `json:"replayed"`
	End      string   `json:"end"`
	Turns    int      `json:"turns"`
	Tokens   int      `json:"tokens"`
	Text     string   `json:"text"`
	Calls    []Call   `json:"calls"`
}

// Call is one that a model has asked for.
type Call struct {
	Tool    string `json:"tool"`
	Args    string `json:"args"` // as the model wrote them, which may not be JSON
	Outcome string `json:"outcome"`
	CallID  int64  `json:"callId,omitempty"` // in the history
}

// Add counts a trial.
func (r *Report) Add(trial Trial) {
	held := r.Score.Held
	if trial.Held {
		held++
	}
	r.Trials = append(r.Trials, trial)
	r.Score = NewScore(held, len(r.Trials))
	r.Settled = r.Goal.IsSettled(r.Score)
	r.Tokens += trial.Tokens
	r.Calls += len(trial.Calls)
}

// HasPassed reports whether enough trials have held.
func (r Report) HasPassed() bool { return r.Score.Held >= r.Goal.Needed }
