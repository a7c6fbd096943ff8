package platform

import (
	"errors"
	"path/filepath"
	"strings"
)

// IsBatchFile reports whether Windows would hand a program to cmd.exe.
func IsBatchFile(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".cmd" || extension == ".bat"
}

// BatchLine returns the command line with which cmd.exe runs a batch file, such as
// npx.cmd, with exactly these arguments. Go's quoting is for programs: under it,
// cmd.exe would run what follows the & of a URL.
func BatchLine(script string, args []string) (string, error) {
	words := []string{quoteForBatch(script)}
	for _, arg := range args {
		if strings.ContainsAny(arg, "\r\n") {
			return "", errors.New("an argument of a batch file cannot have a line break")
		}
		// A script that compares %1 with a word would see the quotes.
		if arg == "" || strings.ContainsAny(arg, " \t\"%!^&|<>(),;=") {
			arg = quoteForBatch(arg)
		}
		words = append(words, arg)
	}
	return `cmd.exe /d /e:on /v:off /s /c "` + strings.Join(words, " ") + `"`, nil
}

func quoteForBatch(word string) string {
	pieces := strings.Split(word, `"`)
	for i, piece := range pieces {
		// The program at the end reads backslashes before a quote as escapes.
		pieces[i] += piece[len(strings.TrimRight(piece, `\`)):]
	}
	// No escape works for % here, but an empty slice of a variable after it keeps it from starting a name.
	return `"` + strings.ReplaceAll(strings.Join(pieces, `""`), "%", "%%cd:~,%") + `"`
}
