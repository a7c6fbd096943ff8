package secret_test

import (
	"strings"
	"testing"

	"patchbay/backend/secret"
)

func TestACookieIsASecretByItsFormOrANameThatItBearsOut(t *testing.T) {
	const id = "3f9a1c7e-5b2d-4e8f-9a6c-1d2e3f4a5b6c"
	for want, cookies := range map[bool]string{
		false: `region=eu-west-1 tz=Europe/London tz=America%2FLos_Angeles last=2027-01-04 seen=2027-01-04T10:20:30Z route=node1,zoneA ` +
			`session_region=eu-west-1 session_start=2027-01-04 tab_key=eu-west-1 prefs={"theme":"dark-green"} session=deleted tenant_id=` + id,
		true: `session=abc123 PHPSESSID=abc123456789 JSESSIONID=1A2B3C.node1 connect.sid=s%3Aabc.def ASP.NET_SessionId=abc123 auth_token=tr0wel-2026 ` +
			`lb=n0de-7f3a9c1e user=q7Xw2LmZ9vRt4KbN prefs={"password":"tr0wel"} id=` + id,
	} {
		for cookie := range strings.FieldsSeq(cookies) {
			if name, value, _ := strings.Cut(cookie, "="); secret.Cookie(name, value) != want {
				t.Errorf("%s: want %v", cookie, want)
			}
		}
	}
}
