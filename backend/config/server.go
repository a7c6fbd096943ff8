// Package config holds a server's definition: what to run or where to
// connect, which parts are secret, and the ${VAR} references in it.
package config

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
)

// Transport is how a server is reached.
type Transport string

// The transports.
const (
	Stdio Transport = "stdio"
	HTTP  Transport = "http" // Streamable HTTP, falling back to SSE
	SSE   Transport = "sse"  // the HTTP+SSE of 2024-11-05, falling back to HTTP
)

// DefaultTimeout applies to connecting and to each call, unless set.
const DefaultTimeout = time.Minute

// Pair is an environment variable or a header.
type Pair struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// TLS is how an https server is trusted, and how we prove ourselves to it.
type TLS struct {
	CAFile     string `json:"caFile"` // trusted besides the system's authorities
	CertFile   string `json:"certFile"`
	KeyFile    string `json:"keyFile"` // empty when the key is in CertFile
	SkipVerify bool   `json:"skipVerify"`
}

// LogOff is the log level that asks for no messages.
const LogOff = "off"

// LogLevels lists the values of LogLevel.
var LogLevels = []string{"debug", "info", "notice", "warning", "error", "critical", "alert", "emergency", LogOff}

// Server is what the user said about one server.
type Server struct {
	Name             string    `json:"name"`
	Transport        Transport `json:"transport" ts_type:"string"`
	Command          string    `json:"command"`
	Args             []string  `json:"args"`
	Env              []Pair    `json:"env"`
	Cwd              string    `json:"cwd"`
	URL              string    `json:"url"`
	Headers          []Pair    `json:"headers"`
	Protocol         string    `json:"protocol"` // the one revision to accept; empty for the latest in common
	LogLevel         string    `json:"logLevel"` // the least level asked for; empty is "debug", and "off" asks for none
	Roots            []string  `json:"roots"`    // folders or file: URIs; with none, roots are not declared
	TLS              TLS       `json:"tls"`
	ConnectTimeoutMs int64     `json:"connectTimeoutMs"` // zero is the default
	CallTimeoutMs    int64     `json:"callTimeoutMs"`
	AllowCleartext   bool      `json:"allowCleartext"` // credentials may go over http to another machine
	Secret           []string  `json:"secret"`         // names whose values are secret whatever they look like
	Plain            []string  `json:"plain"`          // names whose values are not
}

// ConnectTimeout bounds starting the server and shaking hands.
func (s Server) ConnectTimeout() time.Duration { return timeout(s.ConnectTimeoutMs) }

// CallTimeout bounds the silence during one call.
func (s Server) CallTimeout() time.Duration { return timeout(s.CallTimeoutMs) }

func timeout(ms int64) time.Duration {
	if ms <= 0 {
		return DefaultTimeout
	}
	const year = 365 * 24 * time.Hour
	return time.Duration(min(ms, year.Milliseconds())) * time.Millisecond
}

// Target is the URL or the command line, as a person would type it.
func (s Server) Target() string {
	if s.Transport != Stdio {
		return s.URL
	}
	return JoinWords(append([]string{s.Command}, s.Args...))
}

// Clone returns a copy that shares nothing with s and has no nil list.
func (s Server) Clone() Server {
	s.Args, s.Secret, s.Plain = cloned(s.Args), cloned(s.Secret), cloned(s.Plain)
	s.Env, s.Headers, s.Roots = cloned(s.Env), cloned(s.Headers), cloned(s.Roots)
	return s
}

func cloned[T any](list []T) []T { return append([]T{}, list...) }

// Rewrite returns a copy with change applied to each text that may hold a
// reference or a secret.
func (s Server) Rewrite(change func(text string) string) Server {
	s = s.Clone()
	for _, field := range s.fields() {
		*field.text = change(*field.text)
	}
	return s
}

// field is one text of a definition, with the name that it goes by.
type field struct {
	text  *string
	name  string // the variable, the header, or the option before an argument
	whole bool   // an environment or header value
}

var optionName = regexp.MustCompile(`^--?([A-Za-z][\w-]*)$`)

// Paths returns the settings that name a file or a folder.
func (s *Server) Paths() []*string {
	paths := []*string{&s.Cwd, &s.TLS.CAFile, &s.TLS.CertFile, &s.TLS.KeyFile}
	for i := range s.Roots {
		paths = append(paths, &s.Roots[i])
	}
	return paths
}

func (s *Server) fields() []field {
	fields := []field{{text: &s.Command}, {text: &s.URL}}
	for _, path := range s.Paths() {
		fields = append(fields, field{text: path})
	}
	for _, pairs := range [][]Pair{s.Env, s.Headers} {
		for i := range pairs {
			fields = append(fields, field{text: &pairs[i].Value, name: pairs[i].Name, whole: true})
		}
	}
	for i := range s.Args {
		argument := field{text: &s.Args[i]}
		if i > 0 && !strings.HasPrefix(s.Args[i], "--") {
			if option := optionName.FindStringSubmatch(s.Args[i-1]); option != nil {
				argument.name = option[1]
			}
		}
		fields = append(fields, argument)
	}
	return fields
}

// Overlay returns s with the settings that extra has laid over its own.
func (s Server) Overlay(extra Server) Server {
	s = s.Clone()
	s.Env = overlayPairs(s.Env, extra.Env, func(a, b string) bool { return a == b })
	s.Headers = overlayPairs(s.Headers, extra.Headers, strings.EqualFold)
	s.Secret, s.Plain = append(s.Secret, extra.Secret...), append(s.Plain, extra.Plain...)
	s.Roots = append(s.Roots, extra.Roots...)
	overlay(&s.Transport, extra.Transport)
	overlay(&s.Cwd, extra.Cwd)
	overlay(&s.Protocol, extra.Protocol)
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

// CheckName reports why name cannot be the name of a saved server.
func CheckName(name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return errors.New("a server needs a name")
	case name != strings.TrimSpace(name) || strings.ContainsFunc(name, unicode.IsControl):
		return fmt.Errorf("the name %q has control characters or spaces at its ends", name)
	case strings.HasPrefix(name, "-") || strings.Contains(name, "://"):
		return fmt.Errorf("the name %q would read as an option or a URL on the command line", name)
	case len(name) > 200:
		return errors.New("a name has at most 200 bytes")
	}
	return nil
}
