package secret_test

import (
	"testing"

	"patchbay/backend/secret"
)

func TestFindFollowsAParameterToItsValue(t *testing.T) {
	for text, want := range map[string]string{
		`{"sql":"UPDATE u SET name = $1, password = $2","params":["ann","tulip"]}`:                           "tulip",
		`{"args": ["ann", "tulip", 4821], "sql": "UPDATE u SET a = ?, password=?, pin = ?"}`:                 "tulip | 4821",
		`{"sql":"UPDATE u SET password = crypt(%s, x)","db":"shop","values":["tulip"]}`:                      "tulip",
		`{"sql":"UPDATE u SET password = :p WHERE id = :id","params":{"id":"ann","p":"tulip"}}`:              "tulip",
		`{"sql":"INSERT INTO u (a, password) VALUES (?, ?), (?, ?)","params":["ann","tulip","bob","pear"]}`:  "tulip | pear",
		`{"arguments":{"params":["ann","tulip"],"sql":"INSERT INTO u (password, a) VALUES ($2, $1)"}}`:       "tulip",
		`[{"sql":"SELECT $1","params":["ann"]},{"sql":"SELECT password = $1"},{"sql":"x","params":["bob"]}]`: "",
		`{"sql":"UPDATE u SET password = $1, api_key = $3","params":[null,"ann"]}`:                           "",
		`{"sql":"SELECT 1 WHERE note = 'why?' AND password = ? AND city = ?","params":["tulip","Pune"]}`:     "tulip",
		`{"sql":"SELECT 1 WHERE a LIKE '%smith' AND password = %s AND b = %s","params":["tulip","Pune"]}`:    "tulip",
		`{"query":"/* who? */ SELECT 1 -- why?\nWHERE password = ? AND b = ?","params":["tulip","Pune"]}`:    "tulip",
		`{"query":"MATCH (u:User {name:$n}) SET u.password = $p","params":{"n":"ann","p":"tulip"}}`:          "tulip",
		`{"query":"MERGE(u:User {name:$n}) SET u.password = $p","params":{"n":"ann","p":"tulip"}}`:           "tulip",
		`{"query":"UNWIND $all AS u SET u.password = $p","params":{"all":"ann","p":"tulip"}}`:                "tulip",
		`{"query":"SET PASSWORD = ?","params":["tulip"]}`:                                                    "tulip",
		`{"query":"EXEC add_user @password = ?","params":["tulip"]}`:                                         "tulip",
		`{"query":"GRANT ALL ON d TO ann; SET PASSWORD = ?","params":["tulip"]}`:                             "tulip",
		`{"command":"PGPASSWORD=$1ecretHorse9 psql","args":["-c","select 1"]}`:                               "$1ecretHorse9",
		`{"dsn":"host=db password=?x9Kq2mPz7 user=a","params":["shop-eu"]}`:                                  "?x9Kq2mPz7",
		`{"sql":"UPDATE u SET password=?x9Kq2mPz7","params":["shop-eu"]}`:                                    "?x9Kq2mPz7",
		`{"command":"PGPASSWORD=$1 psql","args":["shop-eu"]}`:                                                "$1",
		`{"dsn":"password=@dm1n user=a","params":{"dm1n":"shop-eu"}}`:                                        "@dm1n",
	} {
		findsAtAnyDepth(t, text, want)
	}
	if got := valuesOf(secret.Find(`{"sql":"UPDATE \"u\" SET \"password\" = $1","params":["tulip"]}`)); got != "tulip" {
		t.Errorf("a quoted column has %q", got)
	}
}

func TestFindReadsCommandsNoticesAndCodes(t *testing.T) {
	for text, want := range map[string]string{
		`[["Guest password","red-fox-hill"],["password","tulip77"]]`:                          "red-fox-hill | tulip77",
		`{"required":["password","address2"],"a":[["password","first_name"]]}`:                "",
		"define('LOGGED_IN_SALT', '" + key + " |" + key + "');":                               key + " |" + key,
		"define('AUTH_SALT', 'put your unique phrase here'); SALT_ROUNDS=12":                  "",
		"Login with ann / Tulip77, or credentials: bob / Pear#one":                            "Tulip77 | Pear#one",
		"Last login: Monday / 2026-01-02T10:00\nlogin: success / failure":                     "",
		"gh secret set A -b tulip; az keyvault secret set -n b --value 'red fox'":             "tulip | red fox",
		"htpasswd -bc users ann tulip\nhtpasswd -nb bob pear\nhtpasswd -c users eve":          "tulip | pear",
		"echo ann:tulip | chpasswd; echo -n 'red fox' | docker login -u a --password-stdin":   "tulip | red fox",
		"echo $TOKEN | gh auth login --with-token; echo hello | wc; gh secret set A < a":      "",
		"Recovery Key 12: " + key + "\nKey 1: value\nPass 1: compiling":                       key,
		"A temporary password is generated for root@localhost: (q7;Kd,x2\nready":              "(q7;Kd,x2",
		"The password for ann is Tulip77. [sudo] password for bob: Sorry, try again":          "Tulip77",
		"Save these backup codes somewhere safe:\n\n1. 1234 5678\n2. 8765 4321\nThanks":       "1234 5678 | 8765 4321",
		`{"recoveryCodes":["ab1de-fghij","abode-field"],"backup_code":"x81k42","sha256":"a"}`: "ab1de-fghij | abode-field | x81k42",
		"Login with Google / OAuth2 fails. The password for postgres is SHA-256 hashed":       "",
		"Password for admin is base64-encoded":                                                "",
		"Recovery code review\nPROJ-1234\nBackup codes broken:\nPROJ-1235 is open":            "",
		`{"mfaRecoveryCodes":["ab1de-fghij"]}`:                                                "ab1de-fghij",
		"https://h.test/bot7312098456:" + key + key + "/sendMessage /bot12:30":                "7312098456:" + key + key,
		`{"selector":"input[type=password]","value":"Lantern#508"}`:                           "Lantern#508",
		`[{"value":"tulip","css":"[name='password']"},{"css":"[type=text]","value":"ann"}]`:   "tulip",
		"Recovery codes generated: 2026-01-02\nbackup_codes_left: 123456":                     "",
	} {
		findsAtAnyDepth(t, text, want)
	}
}

func TestALookalikeIsPlainOnlyInItsOwnForm(t *testing.T) {
	const digest = "61a64ba16e0909d34a68c7901fd684edd7c57a4823f4b7c3417ff2957cdbe2a0"
	for text, want := range map[string]string{
		`[{"token":"ETH/USDT"},{"token":"WDJB-MJHT"},{"password":"BTC-USD"}]`:                        "WDJB-MJHT | BTC-USD",
		`{"name":"Asha","city":"Pune","pin":"411038"}`:                                               "411038", // it may be a postcode, but a leak costs more
		`[{"password":"Confirm your password"},{"password":"Mot de passe"},{"password":"Password"}]`: "Password",
		`{"password":"Super secret password","forgotPassword":"Lost it?"}`:                           "Super secret password",
		"id-token: write\npassword: write":                                                           "write",
		"checksum/secret: " + digest + "\napp/secret: " + digest:                                     digest,
		`[{"authorization_code":"X7K2P9"},{"passphrase":"New horse battery staple password"}]`:       "X7K2P9 | New horse battery staple password",
		`{"grants":["authorization_code","refresh_token"],"authorization":"authorization_code"}`:     "",
		`[{"authorization":"iauth_` + key + `"},{"authorization":"auth_` + key + `"}]`:               "auth_" + key,
	} {
		findsAtAnyDepth(t, text, want)
	}
}
