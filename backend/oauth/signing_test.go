package oauth

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"golang.org/x/crypto/ssh"
)

func TestPrivateKeysAsToolsWriteThem(t *testing.T) {
	curve, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	edPublic, edPrivate, _ := ed25519.GenerateKey(rand.Reader)
	sec1, _ := x509.MarshalECPrivateKey(curve)
	pkcs8, _ := x509.MarshalPKCS8PrivateKey(curve)
	openSSH, _ := ssh.MarshalPrivateKey(edPrivate, "")
	jwk, _ := jose.JSONWebKey{Key: curve, KeyID: "one"}.MarshalJSON()
	block := func(kind string, data []byte) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: data}))
	}
	for name, file := range map[string]struct {
		text   string
		public any // nil for a file that is refused
	}{
		"openssl ecparam":     {block("EC PARAMETERS", []byte{6}) + block("EC PRIVATE KEY", sec1), curve.Public()},
		"after a certificate": {block("CERTIFICATE", []byte{1}) + block("PRIVATE KEY", pkcs8), curve.Public()},
		"from Notepad":        {"\uFEFF" + strings.ReplaceAll(block("PRIVATE KEY", pkcs8), "\n", "\r\n"), curve.Public()},
		"ssh-keygen":          {string(pem.EncodeToMemory(openSSH)), edPublic},
		"JWK":                 {string(jwk), curve.Public()},
		"a public key":        {block("PUBLIC KEY", []byte{1}), nil},
	} {
		path, params := filepath.Join(t.TempDir(), "key"), url.Values{}
		if err := os.WriteFile(path, []byte(file.text), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := addAssertion(params, grant{Client: identity{ID: "app", Method: methodKey, KeyFile: path}}); (err != nil) != (file.public == nil) {
			t.Errorf("%s: %v", name, err)
		} else if err == nil {
			var claims jwt.Claims
			token, err := jwt.ParseSigned(params.Get("client_assertion"), []jose.SignatureAlgorithm{jose.ES256, jose.EdDSA})
			if err != nil || token.Claims(file.public, &claims) != nil || claims.Subject != "app" {
				t.Errorf("%s: the assertion does not verify (%v)", name, err)
			}
		}
	}
}
