package roster_test

import (
	"fmt"
	"strings"
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/roster"
	"patchbay/backend/servers"
)

func TestInputsAreOfferedAndASharedOneIsAskedOnce(t *testing.T) {
	const inputs = `"inputs":[{"id":"pin","password":true,"default":"first-secret"},{"id":"proxy","description":"Leave empty for none"},
		{"id":"region","type":"pickString","options":["eu",{"label":"America","value":"us"}],"default":"eu"}]`
	const env = `"env":{"PIN":"${input:pin}","PROXY":"${input:proxy}","REGION":"${input:region}","OWN":"<YOUR_NAME>"}`
	b := Open(t)
	candidates, _ := b.Preview(servers.ImportSource{Text: `{` + inputs + `,"servers":{"a":{"command":"a",` + env + `},"b":{"command":"b",` + env + `}}}`})
	b.Import(candidates, roster.Choice{Index: 0}, roster.Choice{Index: 1})
	candidates, _ = b.Preview(servers.ImportSource{Text: `{"stranger":{"command":"c","env":{"PIN":"${input:pin}"}}}`})
	b.Import(candidates, roster.Choice{Index: 0})
	fill := func(name string) string {
		var asked []string
		_, notice, err := b.Roster.FillInputs(t.Context(), b.Ref(name), func(gap roster.Gap) (string, error) {
			asked = append(asked, fmt.Sprint(gap.Input.Name, "=", gap.Input.Value, gap.Input.Choices, gap.SharedWith))
			return map[string]string{"region": "us", "YOUR_NAME": name}[gap.Input.Name], nil
		})
		Check(t, err)
		Equal(t, notice, "")
		return strings.Join(asked, ", ")
	}
	Equal(t, fill("a"), "pin=[masked:pin][] [b], proxy=[] [b], region=eu[eu us] [b], YOUR_NAME=[] []")
	Equal(t, fill("b"), "YOUR_NAME=[] []")
	Equal(t, fill("a")+fill("b"), "")
	Equal(t, fill("stranger"), "pin=[] []")
	Equal(t, fmt.Sprint(Must(b.Servers.Resolve(t.Context(), b.Ref("b")))(t).Env), "[{PIN first-secret} {REGION us} {OWN b}]")
	_, err := b.Servers.Find("a", config.Server{Inputs: []config.Input{{Name: "region", Value: "mars"}}})
	Contains(t, fmt.Sprint(err), "takes one of: eu, us")
	b.NowhereStored("first-secret")
}
