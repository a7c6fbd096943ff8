package secret_test

import (
	"strings"
	"testing"

	"github.com/tidwall/pretty"
	"pgregory.net/rapid"

	"patchbay/backend/secret"
	"patchbay/backend/wire"
)

func TestFindReadsTheRowsUnderAHeader(t *testing.T) {
	for text, want := range map[string]string{
		"user,password\nbob,Zr81-pear\nann,tulip\n\nsome,thing":                                       "Zr81-pear | tulip",
		"\ufeffpassword;user\r\nZr81;bob\r\n;eve\r\n":                                                 "Zr81",
		"\"Name\",\"API Key\",\"Note\"\n\"Doe, J\",\"ab12cd34\",\"two\nlines\"\nx,ef56gh78,y":         "ab12cd34 | ef56gh78",
		"id\tpassword_hash\tpin\n1\t$2b$10$abc\t4821":                                                 "$2b$10$abc | 4821",
		"Found:\n| user | **Password** |\n|---|:--:|\n| bob | `Zr81-pear` |\n| eve | - |\nThat's all": "Zr81-pear",
		" id | password \n----+----------\n  1 | Zr81\n  2 | \n(2 rows)":                              "Zr81",
		"+----+----------+\n| id | password |\n+----+----------+\n|  1 | Zr81     |\n+----+------+":   "Zr81",
		"┌────┬──────────┐\n│ id │ password │\n├────┼──────────┤\n│ 1  │ Zr81     │\n└────┴──────┘": "Zr81",
		"NAME    TOKEN                  AGE\nci      " + key + "   3d\n":                                                      key,
		"user     | bob\npassword | Zr81-pear":                                                                                "Zr81-pear",
		"| Field | Value |\n|---|---|\n| API key | ab12cd34 |\n| Region | eu-1 |":                                             "ab12cd34",
		`{"values":[["user","password"],["bob","Zr81"],["eve"],["ann","tulip"]]}`:                                             "Zr81 | tulip",
		`{"columns": ["id", "pin"], "types": ["int", "int"], "rows": [[1, 4821], [2, null]]}`:                                 "4821",
		`{"meta":[{"name":"id","type":"Int"},{"name":"password","type":"Text"}],"data":[[1,"Zr81"]]}`:                         "Zr81",
		"[('user', 'password'), ('bob', 'Zr81')]":                                                                             "Zr81",
		"insert into t (a, `password`, b)\nvalues (f(1, 2), 'Zr,81', 3), (2, crypt('tulip'), 4);":                             "Zr,81 | tulip",
		"password,sha256\nAa11-pear,abc\nBb22-pear,def":                                                                       "Aa11-pear | Bb22-pear",
		`{"csv":"\ufeffa\u00f1o,password\n2026,Zr81"}`:                                                                        "Zr81",
		"key | value\npassword | Aa11-pear":                                                                                   "Aa11-pear",
		"password,Aa11-pear\nuser,bob":                                                                                        "Aa11-pear",
		`INSERT INTO t (u,password) VALUES ('a','it''s-Zr81'),('b',12345678)`:                                                 "it''s-Zr81 | 12345678",
		"user,password\nann,Bb22-pear,extra\neve,Cc33":                                                                        "Bb22-pear,extra | Cc33",
		" password \n----------\n Aa11-pear\n(1 row)":                                                                         "Aa11-pear",
		"user,Password (prod),2fa,last:seen,\nbob,MyPassword,1,2,":                                                            "MyPassword",
		`{"rows":[[1,"Zr81-pear"]],"columns":["id","password"]}`:                                                              "Zr81-pear",
		`{"values":[["Logins"],[],["Tool","User","Password"],["CRM","ann","Zr81"]]}`:                                          "Zr81",
		"| id | name | value |\n| 15 | mail_pass | Cedar#255 |\n| 16 | api_key | 2026-01-02 |":                                "Cedar#255",
		"     1\tuser,password,role\n     2\tann,Zr81,editor\n":                                                               "Zr81",
		"COPY users (id, password) FROM stdin;\n1\tZr81\n2\ttulip\n\\.\n":                                                     "Zr81 | tulip",
		"<table><tr><th>User</th><th><p>Password</p></th></tr>\n<tr><td>ann</td><td class='a'> <b>Zr81</b></td></tr></table>": "Zr81",
		"   id  api_key\n0   1  ab12(cd34)ef56\n":                                                                             "ab12(cd34)ef56",
		"||User||Password||\n|ann|Zr81|":                                                                                      "Zr81",

		"SELECT id, email, password\nFROM users u, accounts a, sessions_2026":                                                           "",
		"suite,pass,password,secret\ncart,98.75%,(encrypted),DOCKERHUB_USER2":                                                           "",
		"<table><tr><td>user</td><td>text</td></tr><tr><td>password</td><td>text</td></tr><tr><td>email</td><td>text</td></tr></table>": "",
		"Password\n--------\n\nUse v2.1-beta3.":                                                                                         "",
		"INSERT INTO t (user, password) VALUES ($1, $2), (?, ?), (:user, :password)":                                                    "",
		"| Name | Type |\n|---|---|\n| password | string |\n| email | string |\n| token | The token |":                                  "",
		"| Secret | Use |\n|---|---|\n| DB_PASSWORD | The database |\n| shop-frontend | Pulls images |":                                 "",
		"suite,pass,fail\nunit,120,3\nlint,ok,0":                                                                                        "",
		"f(\n  password,\n  size,\n)\ntype T struct {\n\tpassword string\n\tsalt     string\n}":                                         "",
		`[("password", password), ("size", size)]`:                                                                                      "",
		"key,summary\nPROJ-1234,Fix it":                                                                                                 "",
		"Enter your name, password\nand then, click":                                                                                    "",
		"def login(\n  user, password,\n  host, port,\n):":                                                                              "",
		`{"required":["user","password"],"examples":[["a","b"]]}`:                                                                       "",
	} {
		findsAtAnyDepth(t, text, want)
	}
}

func TestFindReadsAValueWithNoSignBeforeIt(t *testing.T) {
	for text, want := range map[string]string{
		"machine a.example login bob password tulip\ndefault login eve password daisy":                               "tulip | daisy",
		"machine a.example\n  login bob\n  password tulip\n":                                                         "tulip",
		"Sign in with password marlin4242, not password v2 or password protection":                                   "marlin4242",
		"Use Zr81-pear as your new password.":                                                                        "Zr81-pear",
		"`ab12cd34` is the API key, and 482913 is your OTP":                                                          "ab12cd34 | 482913",
		"- textbox \"Password\" [active] [ref=e14]: Falcon!422\n- button":                                            "Falcon!422",
		`[{"name":"sessionid","value":"` + key + `","httpOnly":true},{"name":"lang","value":"en","httpOnly":false}]`: key,
		"db.example:5432:orders:app:tulip\n":                                                                         "tulip",
		`{"card":{"number":"4000056655665556"},"card_number":"4242 4242 4242 4242"}`:                                 "4000056655665556 | 4242 4242 4242 4242",

		`{"card_id":4000056655665556,"card":{"number":"4000056655665557"},"ports":"127.0.0.1:5432:5432"}`: "",
		`{"id":104217,"is the password set":true}`:                                                        "",
		"What is your password? This is the API key. Use argon2 as the password_hasher":                   "",
		"The default login and password are in the manual":                                                "",
	} {
		findsAtAnyDepth(t, text, want)
	}
}

func TestHidingATablesSecretsLeavesJSONValid(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		"password", "password", "user", "Zr81-pear", "x1!y2z", ",", ",", "|", "\n", "\n", "\t", " ", "  ", `"`, "'", `\`, ":", "(", ")", "[", "]", " VALUES ",
		" is your ", "<tr><td>", "</td><td>", "</td></tr>", "machine a.b ", " FROM stdin;\n", "---",
	})
	var value func(depth int) *rapid.Generator[string]
	value = func(depth int) *rapid.Generator[string] {
		text := rapid.Map(rapid.SliceOfN(piece, 1, 9), func(pieces []string) string { return wire.Quote(strings.Join(pieces, "")) })
		leaf := rapid.OneOf(text, text, rapid.SampledFrom([]string{"104217", `"password"`, `"columns"`, "true"}))
		if depth == 0 {
			return leaf
		}
		member := rapid.Custom(func(t *rapid.T) string {
			return "{" + text.Draw(t, "name") + ":" + value(depth-1).Draw(t, "value") + "}"
		})
		return rapid.OneOf(leaf, member, rapid.Map(rapid.SliceOfN(value(depth-1), 1, 4), wire.Array))
	}
	rapid.Check(t, func(t *rapid.T) {
		text := value(3).Draw(t, "json")
		if rapid.Bool().Draw(t, "indented") {
			text = string(pretty.Pretty([]byte(text)))
		}
		spans := secret.Find(text)
		masked, end := "", 0
		for i, quote := range secret.NumberQuotes(text, spans) {
			masked += text[end:spans[i].From] + quote + "[masked:x]" + quote
			end = spans[i].To
		}
		if masked += text[end:]; wire.CheckJSON(masked) != nil {
			t.Fatalf("%s\nbecomes %s", text, masked)
		}
	})
}

func TestFindReadsWhatToolsAndPeopleWriteAroundAName(t *testing.T) {
	for text, want := range map[string]string{
		`{"option_name":"mailgun_api_key","option_value":"abc"}`:                    "abc",
		"password: >-\n  Folded-381\nuser: app":                                     "Folded-381",
		"*Password:* J1ra!Spruce\n**Password:** Md2!Spruce":                         "J1ra!Spruce | Md2!Spruce",
		"getByRole('textbox', { name: 'Password' }).fill('tulip');":                 "tulip",
		"variable \"db_password\" {\n  type = string\n  default = \"tulip\"\n}":     "tulip",
		`{"Name":"/prod/db","Type":"SecureString","Value":"tulip"}`:                 "tulip",
		"benutzer;passwort\nroot;Kuchen":                                            "Kuchen",
		"origin https://x-access-token:ghs_" + key + "@git.example/o/r.git (fetch)": "ghs_" + key,

		`{"id":"integer","password":"varchar(128)"}`:                                   "",
		"variable \"db_password\" {\n}\nvariable \"zone\" {\n  default = \"north\"\n}": "",
	} {
		findsAtAnyDepth(t, text, want)
	}
}
