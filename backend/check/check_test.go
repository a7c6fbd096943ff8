package check_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"patchbay/backend/check"
	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

func rulesOf(tools, revision string) (rules []string) {
	for _, finding := range check.Definitions(registry.Parse(registry.Tool, gjson.Parse("["+tools+"]").Array()), revision) {
		rules = append(rules, finding.Rule)
	}
	return rules
}

func TestInvisible(t *testing.T) {
	const flag = "\U0001F3F4\U000E0067\U000E0062\U000E0077\U000E006C\U000E0073\U000E007F"
	for text, want := range map[string]string{
		"plain\ttext\r\n": "",
		"👩\u200d💻 ❤\ufe0f\u200d🔥 1\ufe0f⃣": "",
		flag: "",
		"می\u200cخواهم \u2066id\u2069\u200f": "",
		"ไทย\u200bไทย 葛\U000E0100":           "",
		"pass\u200bword":                     "\u200b",
		"a\u200db\u00ad\x1b":                 "\u200d\u00ad\x1b",
		"שלום \u202eexe.txt":                 "\u202e",
		"left \u2067only":                    "\u2067",
		"😀\ufe0f\ufe01\ufe02":                "\ufe01\ufe02",
		"é\u200d\u200c":                      "\u200c",
		flag + "\U000E0041":                  "\U000E0041",
		"\u3164\ufeff":                       "\u3164\ufeff",
	} {
		if got := string(check.Invisible(text)); got != want {
			t.Errorf("Invisible(%+q) = %+q, want %+q", text, got, want)
		}
	}
}

func TestTheRevisionDecidesWhatASchemaMayBe(t *testing.T) {
	const tool = `{"name":"a","description":"d","outputSchema":{"type":"array"},
		"inputSchema":{"type":"object","properties":{"pair":{"type":"array","items":[{},{}]}}}}`
	for revision, want := range map[string][]string{
		"":                    {"schema-dialect"},
		wire.Revision20250618: {"schema-dialect", "invalid-schema"},
		wire.Revision20260728: {"invalid-schema"},
	} {
		if got := rulesOf(tool, revision); !slices.Equal(got, want) {
			t.Errorf("in %q: %v, want %v", revision, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	deep := strings.Repeat(`{"type":"object","not":`, 900) + "{}" + strings.Repeat("}", 900)
	if got := rulesOf(`{"name":"a","description":"d","inputSchema":`+deep+`}`, ""); !slices.Equal(got, []string{"schema-not-checked"}) {
		t.Errorf("a deep schema: %v", got)
	}
	var tools []string
	for i := range 129 {
		tools = append(tools, fmt.Sprintf(`{"name":"t%d","description":"d","inputSchema":{"type":"object"}}`, i))
	}
	if got := rulesOf(strings.Join(tools, ","), ""); !slices.Equal(got, []string{"too-many-tools"}) {
		t.Errorf("129 tools: %v", got)
	}
	if got := rulesOf(strings.Join(tools[1:], ","), ""); got != nil {
		t.Errorf("128 tools: %v", got)
	}
}

func TestAFloodOfNoiseIsOneFindingAndStopsBeingNews(t *testing.T) {
	observer := check.Observer{Mask: func(text string) string { return text }}
	news := 0
	for i := range 1000 {
		if observer.Observe(wire.Text(wire.In, wire.Stray, fmt.Sprint("line ", i)).Blame(wire.StdoutNoise, "")) {
			news++
		}
	}
	findings := observer.Findings()
	if news != 100 || len(findings) != 1 || !strings.HasSuffix(findings[0].Message, "(100 times or more), first: line 0") {
		t.Errorf("%d changes, and %+v", news, findings)
	}
}

func TestEveryRuleIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/check.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range check.Rules {
		if !strings.Contains(string(page), "`"+rule.ID+"`") {
			t.Errorf("docs/check.md lacks %s", rule.ID)
		}
	}
}
