// Package config holds a server's definition: what to run or where to
// connect, which parts are secret, and the ${VAR} references in it.
package config

import (
	"errors"
	"fmt"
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
	Name      string    `json:"name"`
	Transport Transport `json:"transport"`
	Command   string    `json:"command"`
	Args      []string  `json:"args"`
	Env       []Pair    `json:"env"`
	EnvFile   string    `json:"envFile"` // NAME=value lines, beneath Env
	Cwd       string    `json:"cwd"`
	URL       string    `json:"url"`
	Headers   []Pair    `json:"headers"`
	Protocol  string    `json:"protocol"` // the one revision to accept; empty for the latest in common
	LogLevel  string    `json:"logLevel"` // the least level asked for; empty is "debug", and "off" asks for none
	Roots     []string  `json:"roots"`    // folders or file: URIs; with none, roots are not declared
	TLS       TLS       `json:"tls"`
	OAuth     OAuth     `json:"oauth"`
	Inputs    []Input   `json:"inputs"`
	// As is the host whose capabilities are declared in place of ours. It is left out when
	// empty, so that a definition from before it has the digest that was approved.
	As string `json:"as,omitempty"`
	// Optional names the variables that may be unset, which leaves out a variable or header that is
	// just ${NAME}. It is left out when empty, as As is.
	Optional []string `json:"optional,omitempty"`
	// VariablesFile has NAME=value lines for references, beneath this process's own variables. It may be absent.
	VariablesFile string `json:"variablesFile,omitempty"`
	// Folder is where the file was that it came from. Relative paths and ${workspaceFolder} start there.
	Folder           string   `json:"folder"`
	BareVariables    bool     `json:"bareVariables"`    // $NAME is a reference too
	ConnectTimeoutMs int64    `json:"connectTimeoutMs"` // zero is the default
	CallTimeoutMs    int64    `json:"callTimeoutMs"`
	AllowCleartext   bool     `json:"allowCleartext"` // credentials may go over http to another machine
	NoHistory        bool     `json:"noHistory"`      // its calls and frames are not recorded
	Secret           []string `json:"secret"`         // names whose values are secret whatever they look like
	Plain            []string `json:"plain"`          // names whose values are not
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

// HasHeader reports whether the user has set a header.
func (s Server) HasHeader(name string) bool {
	return slices.ContainsFunc(s.Headers, func(header Pair) bool { return strings.EqualFold(header.Name, name) })
}

// Clone returns a copy that shares nothing with s and has no nil list.
func (s Server) Clone() Server {
	s.Args, s.Secret, s.Plain = cloned(s.Args), cloned(s.Secret), cloned(s.Plain)
	s.Env, s.Headers, s.Roots = cloned(s.Env), cloned(s.Headers), cloned(s.Roots)
	s.OAuth.Params, s.Inputs, s.Optional = cloned(s.OAuth.Params), cloned(s.Inputs), cloned(s.Optional)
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
