package cli

import "errors"

// filledFlag refuses an empty value. That is most often an unset shell variable, and to take it for no flag
// would send the call somewhere else.
type filledFlag string

func (f *filledFlag) Type() string   { return "string" }
func (f *filledFlag) String() string { return string(*f) }

func (f *filledFlag) Set(value string) error {
	if value == "" {
		return errors.New("it is empty; give a value, or leave the flag out")
	}
	*f = filledFlag(value)
	return nil
}
