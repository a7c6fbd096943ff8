package config

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"patchbay/backend/platform"
	"patchbay/backend/wire"
)

// Check reports the first reason why the server cannot be used. A URL that
// still holds a reference is checked once that is resolved.
func (s Server) Check() error {
	if s.ConnectTimeoutMs < 0 || s.CallTimeoutMs < 0 {
		return errors.New("a timeout cannot be negative")
	}
	if s.Protocol != "" && !slices.Contains(wire.Revisions, s.Protocol) {
		return fmt.Errorf("%q is not a revision; these are: %s", s.Protocol, strings.Join(wire.Revisions, ", "))
	}
	if s.LogLevel != "" && !slices.Contains(LogLevels, s.LogLevel) {
		return fmt.Errorf("%q is not a log level; these are: %s", s.LogLevel, strings.Join(LogLevels, ", "))
	}
	if _, err := FindHost(s.As); s.As != "" && err != nil {
		return err
	}
	switch s.Transport {
	case Stdio:
		return s.checkStdio()
	case HTTP, SSE:
		return s.checkHTTP()
	}
	return fmt.Errorf("unknown transport %q", s.Transport)
}

func (s Server) checkStdio() error {
	if strings.TrimSpace(s.Command) == "" {
		return errors.New("a stdio server needs a command")
	}
	if len(s.Headers) > 0 {
		return errors.New("headers apply to a URL; a command takes environment variables")
	}
	if s.TLS != (TLS{}) || !reflect.DeepEqual(s.Clone().OAuth, Server{}.Clone().OAuth) {
		return errors.New("certificates and OAuth settings apply to a URL, not to a command")
	}
	for _, variable := range s.Env {
		if variable.Name == "" || strings.ContainsAny(variable.Name, "=\x00") {
			return fmt.Errorf("%q cannot be the name of an environment variable", variable.Name)
		}
	}
	return nil
}

func (s Server) checkHTTP() error {
	if len(s.Env) > 0 || s.EnvFile != "" {
		return errors.New("environment variables apply to a command; a URL takes headers")
	}
	if s.TLS.KeyFile != "" && s.TLS.CertFile == "" {
		return errors.New("a client key needs its certificate")
	}
	for _, header := range s.Headers {
		if !httpguts.ValidHeaderFieldName(header.Name) {
			return fmt.Errorf("%q cannot be the name of a header", header.Name)
		}
		if !httpguts.ValidHeaderFieldValue(header.Value) {
			return fmt.Errorf("the value of the header %s has a line break or a control character", header.Name)
		}
	}
	if err := s.OAuth.check(s.referencePattern()); err != nil {
		return err
	}
	if s.referencePattern().MatchString(s.URL) {
		return nil
	}
	if _, err := platform.WebURL(s.URL); err != nil {
		return errors.New("the URL must start with http:// or https:// and name a host")
	}
	return s.CheckCleartext(s.Secrets())
}

// CheckCleartext refuses to send secrets over http to another machine, unless
// the user has allowed it.
func (s Server) CheckCleartext(secrets []Secret) error {
	address, err := platform.WebURL(s.URL)
	if err == nil && len(secrets) > 0 && platform.Cleartext(address) && !s.AllowCleartext {
		return fmt.Errorf("the credential %s would travel unencrypted to %s: use https, or allow cleartext for this server (--allow-cleartext)",
			secrets[0].Label, address.Hostname())
	}
	return nil
}
