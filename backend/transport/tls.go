package transport

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"net/http"

	"patchbay/backend/config"
	"patchbay/backend/textfile"
	"patchbay/backend/wire"
)

// NewPool returns connections with a server's TLS settings, through the proxy
// that the usual variables name.
func NewPool(settings config.TLS) (*http.Transport, error) {
	pool := http.DefaultTransport.(*http.Transport).Clone()
	pool.DisableCompression = true                           // or the log would not show all that was sent
	pool.MaxIdleConns, pool.MaxIdleConnsPerHost = 1024, 1024 // or a load test would measure connecting
	pool.OnProxyConnectResponse = tunnelRefusal
	pool.TLSClientConfig = &tls.Config{InsecureSkipVerify: settings.SkipVerify}
	if settings.CAFile != "" {
		certificates, err := textfile.Read(settings.CAFile)
		if err != nil {
			return nil, wire.Failf(wire.StageSettings, "cannot read the CA file: %v", err)
		}
		authorities, err := x509.SystemCertPool()
		if err != nil {
			authorities = x509.NewCertPool()
		}
		if !authorities.AppendCertsFromPEM([]byte(certificates)) {
			return nil, wire.Failf(wire.StageSettings, "the CA file %s holds no PEM certificate", settings.CAFile).
				WithHint("Convert a DER file with: openssl x509 -inform der -in FILE -out ca.pem")
		}
		pool.TLSClientConfig.RootCAs = authorities
	}
	if settings.CertFile != "" {
		certificate, errCertificate := textfile.Read(settings.CertFile)
		key, errKey := textfile.Read(cmp.Or(settings.KeyFile, settings.CertFile))
		pair, errPair := tls.X509KeyPair([]byte(certificate), []byte(key))
		if err := cmp.Or(errCertificate, errKey, errPair); err != nil {
			return nil, wire.Failf(wire.StageSettings, "cannot use the client certificate: %v", err).
				WithHint("The certificate and its key must be PEM, and the key unencrypted.")
		}
		pool.TLSClientConfig.Certificates = []tls.Certificate{pair}
	}
	return pool, nil
}
