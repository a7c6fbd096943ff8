package cli

import "strings"

// listFlag is a flag that may be repeated. pflag's own takes 4 KB to register,
// and every start registers some two hundred.
type listFlag []string

func (l *listFlag) Type() string   { return "stringArray" }
func (l *listFlag) String() string { return strings.Join(*l, ",") }

func (l *listFlag) Set(value string) error {
	*l = append(*l, value)
	return nil
}
