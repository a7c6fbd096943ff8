package check

// Revision reports on one revision. failure is why the server does not speak it, or nil.
func Revision(revision string, failure error) Finding {
	if failure != nil {
		return Found(revisionNotSpoken, AboutServer, revision, "Not spoken: "+failure.Error())
	}
	return Found(revisionSpoken, AboutServer, revision, "Spoken")
}

// Echoed reports a server that has agreed to a revision which does not exist.
func Echoed(madeUp string) Finding {
	return Found(echoedRevision, AboutFrame, "initialize", "The server also agreed to "+madeUp+", which is no revision.")
}

// SplitRevisions sets apart the findings that came from Revision.
func SplitRevisions(findings []Finding) (problems, revisions []Finding) {
	for _, finding := range findings {
		if finding.Spoken() || finding.Rule == revisionNotSpoken {
			revisions = append(revisions, finding)
		} else {
			problems = append(problems, finding)
		}
	}
	return problems, revisions
}

// Spoken reports whether the finding is of a revision that the server speaks.
func (f Finding) Spoken() bool { return f.Rule == revisionSpoken }
