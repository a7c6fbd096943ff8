package config

import (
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
	overlay(&s.Transport, extra.Transport)
	s.OAuth.overlay(extra.OAuth)
	for _, given := range extra.Inputs {
		if placeholder := "${input:" + given.Name + "}"; s.uses(placeholder) {
			s.AddInput(Input{Name: given.Name, Placeholder: placeholder}, false)
		}
		for i := range s.Inputs {
			if s.Inputs[i].Name == given.Name {
				s.Inputs[i].Value = given.Value
			}
		}
	}
	overlay(&s.EnvFile, extra.EnvFile)
	overlay(&s.Cwd, extra.Cwd)
	overlay(&s.Protocol, extra.Protocol)
	overlay(&s.As, extra.As)
	overlay(&s.LogLevel, extra.LogLevel)
	overlay(&s.TLS.CAFile, extra.TLS.CAFile)
	overlay(&s.TLS.CertFile, extra.TLS.CertFile)
	overlay(&s.TLS.KeyFile, extra.TLS.KeyFile)
	overlay(&s.TLS.SkipVerify, extra.TLS.SkipVerify)
	overlay(&s.ConnectTimeoutMs, extra.ConnectTimeoutMs)
	overlay(&s.CallTimeoutMs, extra.CallTimeoutMs)
	overlay(&s.AllowCleartext, extra.AllowCleartext)
	return s
}

func overlay[T comparable](setting *T, value T) {
	var unset T
	if value != unset {
		*setting = value
	}
}

func overlayPairs(pairs, extra []Pair, same func(a, b string) bool) []Pair {
	for _, pair := range extra {
		pairs = slices.DeleteFunc(pairs, func(old Pair) bool { return same(old.Name, pair.Name) })
	}
	return append(pairs, extra...)
}

// Essence is what makes two definitions the same server.
func (s Server) Essence() string {
	folder := ""
	if s.DependsOnFolder() {
		folder = s.Folder
	}
	s = s.Clone()
	encoded, _ := json.Marshal([]any{s.Command, s.Args, s.Env, s.EnvFile, s.Cwd, s.URL, s.Headers, folder}) // plain fields
	return string(encoded)
}
