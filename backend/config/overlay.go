package config

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// Overlay returns s with the settings that extra has laid over its own.
func (s Server) Overlay(extra Server) Server {
	s = s.Clone()
	s.Env = overlayPairs(s.Env, extra.Env, func(a, b string) bool { return a == b })
	s.Headers = overlayPairs(s.Headers, extra.Headers, strings.EqualFold)
	s.Secret, s.Plain = append(s.Secret, extra.Secret...), append(s.Plain, extra.Plain...)
	s.Roots = append(s.Roots, extra.Roots...)
	s.Transport = cmp.Or(extra.Transport, s.Transport)
	s.OAuth.overlay(extra.OAuth)
	for _, given := range extra.Inputs {
		if placeholder := "${input:" + given.Name + "}"; s.uses(placeholder) {
			s.AddInput(Input{Name: given.Name, Placeholder: placeholder}, false)
		}
		for i := range s.Inputs {
			if s.Inputs[i].Name == given.Name {
				s.Inputs[i].Value, s.Inputs[i].Offered = given.Value, false
			}
		}
	}
	s.EnvFile = cmp.Or(extra.EnvFile, s.EnvFile)
	s.Cwd = cmp.Or(extra.Cwd, s.Cwd)
	s.Protocol = cmp.Or(extra.Protocol, s.Protocol)
	s.LogLevel = cmp.Or(extra.LogLevel, s.LogLevel)
	s.TLS.CAFile = cmp.Or(extra.TLS.CAFile, s.TLS.CAFile)
	s.TLS.CertFile = cmp.Or(extra.TLS.CertFile, s.TLS.CertFile)
	s.TLS.KeyFile = cmp.Or(extra.TLS.KeyFile, s.TLS.KeyFile)
	s.TLS.SkipVerify = cmp.Or(extra.TLS.SkipVerify, s.TLS.SkipVerify)
	s.ConnectTimeoutMs = cmp.Or(extra.ConnectTimeoutMs, s.ConnectTimeoutMs)
	s.CallTimeoutMs = cmp.Or(extra.CallTimeoutMs, s.CallTimeoutMs)
	s.AllowCleartext = cmp.Or(extra.AllowCleartext, s.AllowCleartext)
	s.As = cmp.Or(extra.As, s.As)
	return s
}

func overlayPairs(pairs, extra []Pair, same func(a, b string) bool) []Pair {
	for _, pair := range extra {
		pairs = slices.DeleteFunc(pairs, func(old Pair) bool { return same(old.Name, pair.Name) })
	}
	return append(pairs, extra...)
}

// Essence is what a definition runs or reaches, and from which folder.
func (s Server) Essence() string {
	s = s.Clone()
	encoded, _ := json.Marshal([]any{s.Command, s.Args, s.Env, s.EnvFile, s.Cwd, s.URL, s.Headers, s.Folder}) // plain fields
	return string(encoded)
}
