package cli

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"patchbay/backend/wire"
)

// The stages of a failure that is no server's.
const (
	stageUsage       wire.Stage = "usage"
	stageInterrupted wire.Stage = "interrupted"
)

// asksForJSON reads the words themselves, since parsing stops at a flag that is wrong.
func asksForJSON(args []string) (asks bool) {
	for _, word := range args {
		switch name, value, hasValue := strings.Cut(word, "="); name {
		case "--":
			return asks
		case "--jq":
			return true
		case "--json":
			isOn, _ := strconv.ParseBool(value)
			asks = isOn || !hasValue
		}
	}
	return asks
}

// failure prints why a command has no answer, unless it has printed one: a reader expects one document.
func (o *output) failure(err error) {
	if err == nil || o.answered || errors.Is(err, errRefused) {
		return
	}
	failure := wire.AsFailure(err, stageUsage)
	switch {
	case errors.Is(err, context.Canceled):
		failure = wire.Failf(stageInterrupted, "the command was interrupted")
	case errors.Is(err, errDismissed):
		failure.Stage = wire.StageCall
	case failure.Stage == stageUsage:
		message, hint, _ := strings.Cut(strings.TrimSpace(failure.Message), "\n"+usageLabel)
		if failure.Message = message; hint != "" {
			failure.Hint = usageLabel + hint
		}
	}
	encoded, _ := json.Marshal(failure) // strings always encode
	o.json(wire.Object("failure", string(encoded)))
}
