package secret_test

import "testing"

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
		"NAME    TOKEN                  AGE\nci      " + key + "   3d\n":                              key,
		"user     | bob\npassword | Zr81-pear":                                                        "Zr81-pear",
		"| Field | Value |\n|---|---|\n| API key | ab12cd34 |\n| Region | eu-1 |":                     "ab12cd34",
		`{"values":[["user","password"],["bob","Zr81"],["eve"],["ann","tulip"]]}`:                     "Zr81 | tulip",
		`{"columns": ["id", "pin"], "types": ["int", "int"], "rows": [[1, 4821], [2, null]]}`:         "4821",
		`{"meta":[{"name":"id","type":"Int"},{"name":"password","type":"Text"}],"data":[[1,"Zr81"]]}`: "Zr81",
		"[('user', 'password'), ('bob', 'Zr81')]":                                                     "Zr81",
		"insert into t (a, `password`, b)\nvalues (f(1, 2), 'Zr,81', 3), (2, crypt('tulip'), 4);":     "Zr,81 | tulip",

		"INSERT INTO t (user, password) VALUES ($1, $2), (?, ?), (:user, :password)":                    "",
		"| Name | Type |\n|---|---|\n| password | string |\n| email | string |\n| token | The token |":  "",
		"| Secret | Use |\n|---|---|\n| DB_PASSWORD | The database |\n| shop-frontend | Pulls images |": "",
		"suite,pass,fail\nunit,120,3\nlint,ok,0":                                                        "",
		"f(\n  password,\n  size,\n)\ntype T struct {\n\tpassword string\n\tsalt     string\n}":         "",
		`[("password", password), ("size", size)]`:                                                      "",
		"key,summary\nPROJ-1234,Fix it":                                                                 "",
		"Enter your name, password\nand then, click":                                                    "",
		"def login(\n  user, password,\n  host, port,\n):":                                              "",
		`{"required":["user","password"],"examples":[["a","b"]]}`:                                       "",
	} {
		findsAtAnyDepth(t, text, want)
	}
}

func TestFindReadsAValueWithNoSignBeforeIt(t *testing.T) {
	for text, want := range map[string]string{
		"machine a.example login bob password tulip\ndefault login eve password daisy": "tulip | daisy",
		"machine a.example\n  login bob\n  password tulip\n":                           "tulip",
		"Use Zr81-pear as your new password.":                                          "Zr81-pear",
		"`ab12cd34` is the API key, and 482913 is your OTP":                            "ab12cd34 | 482913",

		"What is your password? This is the API key. Use argon2 as the password_hasher": "",
		"The default login and password are in the manual":                              "",
	} {
		findsAtAnyDepth(t, text, want)
	}
}
