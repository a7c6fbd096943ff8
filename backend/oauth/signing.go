package oauth

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"golang.org/x/crypto/ssh"

	"patchbay/backend/textfile"
	"patchbay/backend/wire"
)

// sign returns a JWT with a fresh id and the present time.
func sign(key jose.JSONWebKey, options *jose.SignerOptions, claims map[string]any) (string, error) {
	algorithm := jose.SignatureAlgorithm(key.Algorithm)
	if algorithm == "" {
		switch private := key.Key.(type) {
		case *rsa.PrivateKey:
			algorithm = jose.RS256
		case *ecdsa.PrivateKey:
			algorithm = map[int]jose.SignatureAlgorithm{256: jose.ES256, 384: jose.ES384, 521: jose.ES512}[private.Params().BitSize]
		case ed25519.PrivateKey:
			algorithm = jose.EdDSA
		default:
			return "", errors.New("it is no RSA, ECDSA or Ed25519 private key")
		}
	}
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: algorithm, Key: key}, options)
	if err != nil {
		return "", err
	}
	claims["jti"], claims["iat"] = rand.Text(), time.Now().Unix()
	return jwt.Signed(signer).Claims(claims).Serialize()
}

// addAssertion proves a private_key_jwt client (RFC 7523).
func addAssertion(params url.Values, as grant) error {
	if as.Client.Method != methodKey {
		return nil
	}
	key, err := readKey(as.Client.KeyFile)
	assertion := ""
	if err == nil {
		assertion, err = sign(key, nil, map[string]any{
			"iss": as.Client.ID, "sub": as.Client.ID, "aud": as.Authority.Issuer, "exp": time.Now().Add(5 * time.Minute).Unix(),
		})
	}
	if err != nil {
		return wire.Failf(wire.StageSettings, "cannot sign with the private key %s: %v", as.Client.KeyFile, err).
			WithHint("Give an unencrypted RSA, ECDSA or Ed25519 private key, as PEM or as a JWK.")
	}
	params.Set("client_assertion_type", "urn:ietf:params:oauth:client-assertion-type:jwt-bearer")
	params.Set("client_assertion", assertion)
	return nil
}

// readKey takes PEM, or a JWK, which can also name the key's id and algorithm.
func readKey(path string) (key jose.JSONWebKey, err error) {
	text, err := textfile.Read(path)
	switch {
	case err != nil:
	case strings.HasPrefix(strings.TrimSpace(text), "{"):
		err = key.UnmarshalJSON([]byte(text))
	default:
		key.Key, err = privateKeyIn([]byte(text))
	}
	return key, err
}

// privateKeyIn passes over the curve parameters and certificates that may come first.
func privateKeyIn(text []byte) (any, error) {
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if strings.HasSuffix(block.Type, "PRIVATE KEY") {
			key, err := ssh.ParseRawPrivateKey(pem.EncodeToMemory(block)) // PKCS #1, PKCS #8, SEC 1 and OpenSSH alike
			if pointer, ok := key.(*ed25519.PrivateKey); ok {
				key = *pointer
			}
			return key, err
		}
	}
	return nil, errors.New("it has no PEM block with a private key")
}

// keyFor returns a DPoP key if one is called for.
func (s settings) keyFor(at authority, refusal *challenge, earlier *grant) (string, error) {
	if !s.DPoP && !at.needsDPoP && !refusal.wantsDPoP && (earlier == nil || !earlier.Bound) {
		return "", nil
	}
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return "", err
	}
	encoded, err := jose.JSONWebKey{Key: private}.MarshalJSON()
	return string(encoded), err
}

// withProof adds a DPoP proof (RFC 9449) to each request, if there is a key.
func (c *Client) withProof(next http.RoundTripper, encodedKey, accessToken string) http.RoundTripper {
	if encodedKey == "" {
		return next
	}
	return roundTripper(func(request *http.Request) (*http.Response, error) {
		var key jose.JSONWebKey
		if err := key.UnmarshalJSON([]byte(encodedKey)); err != nil {
			return nil, err
		}
		endpoint := origin(request.URL) + request.URL.EscapedPath()
		claims := map[string]any{"htm": request.Method, "htu": endpoint}
		if nonce, ok := c.nonces.Load(endpoint); ok {
			claims["nonce"] = nonce
		}
		if accessToken != "" {
			hash := sha256.Sum256([]byte(accessToken))
			claims["ath"] = base64.RawURLEncoding.EncodeToString(hash[:])
		}
		proof, err := sign(key, (&jose.SignerOptions{EmbedJWK: true}).WithType("dpop+jwt"), claims)
		if err != nil {
			return nil, err
		}
		request = request.Clone(request.Context())
		request.Header.Set("DPoP", proof)
		response, err := next.RoundTrip(request)
		if err == nil && response.Header.Get("DPoP-Nonce") != "" {
			c.nonces.Store(endpoint, response.Header.Get("DPoP-Nonce"))
		}
		return response, err
	})
}
