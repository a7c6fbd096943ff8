package secret_test

import (
	"encoding/base64"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"patchbay/backend/secret"
	"patchbay/backend/wire"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func valuesOf(spans []secret.Span) string {
	var values []string
	for _, span := range spans {
		values = append(values, span.Value)
	}
	return strings.Join(values, " | ")
}

// dotNet quotes a text as System.Text.Json does.
func dotNet(text string) string {
	quoted, _ := json.Marshal(text)
	return `"` + strings.NewReplacer(`\\`, `\\`, `\"`, `\u0022`, "'", `\u0027`).Replace(string(quoted[1:len(quoted)-1])) + `"`
}

const key = "q7Xw2LmZ9vRt4KbN8sYp"

// Each text is read as it is, and from inside JSON strings.
func TestFindReadsEachShape(t *testing.T) {
	pem := "-----BEGIN PRIVATE KEY-----\n" + key + key + "\n" + key + "==\n-----END PRIVATE KEY-----"
	login := base64.StdEncoding.EncodeToString([]byte("gardener:trowel"))
	for text, want := range map[string]string{
		`{"password":"a\"b\\c","user":"ann"}`:                 `a"b\c`,
		`{"password": "correct horse battery", "pin": 4821}`:  "correct horse battery | 4821",
		`{'db_pass': 'x1', 'pass': 12, 'pin': 13}`:            "x1",
		`{"password":"half-typ`:                               "half-typ",
		"A=1\nDB_PASSWORD=p&ss;w0rd\nAPI_KEY=\nB=2":           "p&ss;w0rd",
		"Server=db;Password=swordfish;Database=shop":          "swordfish",
		"GET /a?page=2&access_token=abc123&sort=name":         "abc123",
		"env:\n  POSTGRES_PASSWORD: postgres\n  TZ: UTC":      "postgres",
		"- name: API_KEY\n  value: abc\n- name: TZ\n":         "abc",
		`{"value":"abc","name":"api_key"}`:                    "abc",
		`["run","--password","abc","--port","80"]`:            "abc",
		"def login(ann, passwd=None):\nUse `--secret` or not": "",
		"<user>ann</user><password>abc</password>":            "abc",
		"CREATE USER ann WITH PASSWORD 'abc';":                "abc",
		"CREATE USER ann IDENTIFIED BY 'abc';":                "abc",
		"curl -u ann:abc http://h/ && mysql -uann -pdef shop": "abc | def",
		"Cookie: theme=dark; sid=abc\nAccept: */*":            "theme=dark; sid=abc",
		"Authorization: Basic " + login:                       login,
		"redis://:abc@h:6379 and https://ann@h/":              "abc",
		"Your API key: " + key + ". Keep it.":                 key,
		"using token " + key + " for PIN 4821":                key + " | 4821",
		`{"password":"/Summer2024","a_password":"please let me in","b_password":"$(abc9)!x","c_password":"your-dog-99"}`:     "/Summer2024 | please let me in | $(abc9)!x | your-dog-99",
		"password: MyDogRex\nsecret: super_secret\napi_key: |\n  abc def\ntoken: AccessToken\n":                              "MyDogRex | super_secret | abc def",
		"DB_PASSWORD=ab(cd9!\nPWD=/root\nA_PASSWORD=Summer{2024}":                                                            "ab(cd9! | Summer{2024}",
		"Server=db;Password=my secret 9;User=bo bo:S3cret99@tcp(db:3306)/x":                                                  "my secret 9 | S3cret99",
		"mysql -u root -pmy-secret-pw shop":                                                                                  "my-secret-pw",
		`[{"value":"Xk9[mQ2","name":"DB_PASSWORD"},{"value":"Zk9}m{Q2","see":{"a":["[docs"]},"key":"DB_PASSWORD"}]`:          "Xk9[mQ2 | Zk9}m{Q2",
		"password: Qr2[xY7zQ\napi_key: Qr5)xY7zQ\npassword: args[0]\npassword: read2(\n":                                     "Qr2[xY7zQ | Qr5)xY7zQ",
		"define( 'DB_PASSWORD', 'Wp-Pw-77x' ); REQUIRED = ('API_KEY', 'S3_BUCKET')":                                          "Wp-Pw-77x",
		"password: Xk7(q2mZp!\npassword: x7(Kq2)mZp8\npassword: sha256(x).hex":                                               "Xk7(q2mZp! | x7(Kq2)mZp8",
		"jdbc:sqlserver://db:1433;databaseName=shop;password=P@ssw0rd77;encrypt=true":                                        "P@ssw0rd77",
		"Server=db;password={Jd8c;Five95};x=1 postgres://app:12345;x=Url96@db/x":                                             "Jd8c;Five95 | 12345;x=Url96",
		`os.getenv("DB_PASSWORD", "Py-86"); props.put("password", "Jv-87"); os.getenv("API_KEY", "")`:                        "Py-86 | Jv-87",
		`[["X-Api-Key","hunter-two"]]`:                                                                                       "hunter-two",
		"before " + pem + " after":                                                                                           pem,
		"apiVersion: v1\ndata:\n  a: YQ==\n  b.c: Yg==\nkind: Secret\n---\napiVersion: v1\nkind: ConfigMap\ndata:\n  d: e\n": "YQ== | Yg==",

		`{"properties":{"password":{"type":"string","description":"Its password","minLength":8000}},"required":["password","api_key"]}`: "",
		`{"password":"Password must be longer","token":"USDC","secret":true,"api_key":"${KEY}","pwd":"/srv/shop"}`:                      "",
		`{"password":"[masked:password.abcdefghij]","auth":"Bearer [masked:Authorization]"}`:                                            "",
		`{"type":"text","text":"resetPassword"} {"label":"Sign-in","value":"access_token"} {"value":["email","password"]}`:              "",
		`{"prompt":"Enter your password: ","next":"token="}`:                                                                            "",
		"password = request.form.get(\"password\")\nlet token: string\nconnect(password=password, secret=self.secret)":                  "",
		"Invalid password: too short. The token is expired. Primary key: id":                                                            "",
		"pip install sk-learn-extensions-for-beginners; npm_config_user_agent_string=x; cursor eyJpZCI6MTIzNDU2Nzg5MCwicGFnZSI6Mn0":     "",
	} {
		findsAtAnyDepth(t, text, want)
	}
}

func findsAtAnyDepth(t *testing.T, text, want string) {
	t.Helper()
	once := `{"text":` + wire.Quote(text) + `}`
	for _, written := range []string{text, once, wire.Quote(once), `{"text":` + dotNet(text) + `}`} {
		got := valuesOf(secret.Find(written))
		// How deep a value without quotes is cannot be told, so it may keep escapes.
		if got != want && (written == text || written == once || strings.Count(got, "|") != strings.Count(want, "|") || got == "" || want == "") {
			t.Errorf("%s\n got %s\nwant %s", written, got, want)
		}
	}
}

func TestOnlyWhatCouldNotBeAWordIsHunted(t *testing.T) {
	for want, values := range map[secret.Reach][]string{
		secret.InPlace:    {"postgres", "Password", "changeme", "ADMIN", "rabbitmq", "elasticsearch", "123", "contraseña"},
		secret.InCall:     {"4821", "730194", "my-app"},
		secret.Everywhere: {"hunt3r", "correct-horse", "48151623", "xkqzvbnmtrew", key},
	} {
		for _, value := range values {
			if got := secret.ReachOf(value); got != want {
				t.Errorf("%s has the reach %d, want %d", value, got, want)
			}
		}
	}
	var index secret.Index
	for _, value := range []string{"test_user", "48151623", key} {
		index.Add(secret.Secret{Value: value})
	}
	got := valuesOf(index.Hunt(`get_test_user test_users 1.48151623 148151623 a\ntest_user 48151623 x` + key + "x"))
	if got != "test_user | 48151623 | "+key {
		t.Fatal(got)
	}
}

func TestRandomKeysAreToldFromNames(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const digits, small = "0123456789", "abcdefghijklmnopqrstuvwxyz"
	for _, alphabet := range []string{digits + "abcdef", digits + small, digits + small + strings.ToUpper(small) + "-_", digits + small + strings.ToUpper(small) + "+/"} {
		missed := 0
		for range 2000 {
			value := make([]byte, 32)
			for i := range value {
				value[i] = alphabet[random.IntN(len(alphabet))]
			}
			if secret.Find(`{"shop_key":"`+string(value)+`"}`) == nil {
				missed++
			}
		}
		if missed > 20 {
			t.Errorf("%d of 2000 keys from %s were missed", missed, alphabet)
		}
	}
	for _, name := range []string{"getUserAccountSettings", "checkout-redesign-2026-q3", "com.example.billing.invoiceCreated", "2026-01-02T10:15:00Z"} {
		if spans := secret.Find(`{"shop_key":"` + name + `"}`); spans != nil {
			t.Errorf("%s was taken for a key", name)
		}
	}
}

func TestPartsAreWhatAServerRepeats(t *testing.T) {
	for whole, want := range map[secret.Secret]string{
		{"Authorization", "Basic " + base64.StdEncoding.EncodeToString([]byte("ann:tr0wel"))}: "tr0wel",
		{"Cookie", "theme=dark; session=abc123; lang=en-US"}:                                  "abc123",
		{"password", "p%40ss"}:                   "p@ss",
		{"CREDENTIALS", `{"password":"tr0wel"}`}: "tr0wel",
	} {
		parts := whole.Parts()
		if parts[len(parts)-1].Value != want || slices.ContainsFunc(parts, func(part secret.Secret) bool { return part.Value == "dark" || part.Value == "en-US" }) {
			t.Errorf("%v has the parts %v", whole, parts)
		}
	}
}

func TestSpansAreInOrderAndWithinAnyText(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		"password", "key", "--token", " ", ":", "=", `"`, `\`, `\u00`, "22", "'", "[", "{", ",", "]", "value", "Bearer ", "://", "@", "/", "hooks.", key,
		"eyJ", ".", "sk-", "curl -u a:", "-----BEGIN PRIVATE KEY-----", "\n", "apiVersion", "kind: Secret", "data:\n ", " is ", " field", "<", ">", ").fill(",
		"|", "\t", "(", ")", " VALUES ", "columns", `\n`, "---", "  ", " as your ", "machine a.b ", "login ", "x1!y2z", "│",
		`"sql":"`, " = ?", " = $1", " = :key", `","args":`, "}", "echo ", " | chpasswd", "backup codes:", "login: a", " / ", " for a: ", "city", "pin",
	})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 0, 30).Draw(t, "pieces"), "")
		for _, spans := range [][]secret.Span{secret.Find(text), secret.FindInSetting(text), secret.InOrder(secret.Under(text, "key"))} {
			end := 0
			for _, span := range spans {
				if span.From < end || span.To <= span.From || span.To > len(text) || span.Value == "" {
					t.Fatalf("%q has %v", text, spans)
				}
				end = span.To
			}
		}
	})
}

// Each name would otherwise read all that follows it.
func TestARunOfNamesYieldsNoMoreThanItsLength(t *testing.T) {
	for _, name := range []string{"password=", "token=[", "cookie:a=b ", "https://h/f?token=ab1cd2|"} {
		text := strings.Repeat(name, 20_000)
		total := 0
		for _, span := range secret.Find(text) {
			total += len(span.Value)
			for _, part := range span.Parts() {
				total += len(part.Value)
			}
		}
		if total > 3*len(text) {
			t.Errorf("%s: %d bytes from %d", name, total, len(text))
		}
	}
}

func BenchmarkFind(b *testing.B) {
	rows := func(format string) string {
		var text strings.Builder
		for i := 0; text.Len() < 10<<20; i++ {
			fmt.Fprintf(&text, format, i)
		}
		return wire.Quote(text.String())
	}
	for name, text := range map[string]string{
		"rows":   rows(`{"id":%[1]d,"name":"row-%[1]d","active":true,"tags":["alpha","beta"]},`),
		"issues": rows(`{"key":"PROJ-%[1]d","created":"2026-01-02","author":{"self":"https://h/u/%[1]d"},"summary":"The second pass fails to create a session"},`),
		"names":  rows("key=key:[password is token %d"),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				secret.Find(text)
			}
		})
	}
}

func TestALongTextIsReadAsItsPiecesAre(t *testing.T) {
	const row = `{"password":"abc","note":"ghp_` + key + `"} `
	for padding := 0; padding < len(row); padding += 5 {
		text := strings.Repeat(" ", 2*padding) + strings.Repeat(row, 10_000)
		if spans := secret.Find(text); len(spans) != 20_000 {
			t.Fatalf("%d secrets with %d bytes before", len(spans), 2*padding)
		}
	}
}
