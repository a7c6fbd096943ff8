package cli

import (
	"context"
	"errors"
	"strings"

	"patchbay/backend/reject"
	"patchbay/backend/vault"
	"patchbay/backend/wire"
)

// Scripts depend on these; docs/cli.md lists them.
const (
	exitDone        = 0
	exitRefused     = 1
	exitUsage       = 2
	exitNoAnswer    = 3
	exitSignIn      = 4
	exitInterrupted = 130
)

var (
	// errRefused is a server's "no" that has already been printed as the result.
	errRefused = errors.New("the server reported an error")
	// errDismissed ends a call whose question was turned down in a way that the protocol cannot pass on.
	errDismissed = errors.New("the sampling request was declined, which ends its call")
	// errUnfinished is a model that stopped short of an answer.
	errUnfinished = errors.New("the model did not finish")
	// errBadAnswer is bad usage that only shows once the question is known.
	errBadAnswer = errors.New("--answer does not fit the question")
)

// reported is a failure that the command has already put in words.
type reported struct{ error }

func (r reported) Unwrap() error { return r.error }

func exitCode(err error) int {
	failure, failed := errors.AsType[*wire.Failure](err)
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, context.Canceled):
		return exitInterrupted
	case errors.Is(err, errRefused), errors.Is(err, errDismissed), errors.Is(err, errUnfinished), failed && failure.Refused:
		return exitRefused
	case !failed, errors.Is(err, errBadAnswer), errors.Is(err, reject.ErrInvalid),
		failure.Stage == wire.StageSecrets, failure.Stage == wire.StageSettings:
		return exitUsage
	case failure.Stage == wire.StageAuth:
		return exitSignIn
	default:
		return exitNoAnswer
	}
}

// explain says why a command failed, if it did.
func (n *notices) explain(err error) {
	failure, failed := errors.AsType[*wire.Failure](err)
	_, said := errors.AsType[reported](err)
	switch {
	case err == nil, said, errors.Is(err, errRefused):
	case errors.Is(err, context.Canceled):
		n.printf(plain, "Interrupted.")
	case failed:
		n.printf(red, "patchbay: %s", failure.Message)
		if details := failureDetails(failure); details != "" {
			n.block(plain, details)
		}
	default:
		n.block(red, "patchbay: "+strings.TrimSpace(err.Error()))
	}
	if errors.Is(err, vault.ErrNeedsPassphrase) && !strings.Contains(err.Error(), "PATCHBAY_PASSPHRASE") {
		n.printf(plain, "Give the passphrase in PATCHBAY_PASSPHRASE, or type it at a terminal.")
	}
}

func failureDetails(failure *wire.Failure) string {
	const indent = "            "
	var lines []string
	for _, detail := range [][2]string{
		{"stage", string(failure.Stage)}, {"target", failure.Target}, {"evidence", failure.Evidence}, {"hint", failure.Hint},
	} {
		if text := strings.TrimSpace(detail[1]); text != "" {
			label := "  " + detail[0] + ":"
			lines = append(lines, label+indent[len(label):]+strings.ReplaceAll(text, "\n", "\n"+indent))
		}
	}
	return strings.Join(lines, "\n")
}
