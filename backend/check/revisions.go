package check

// Revision reports on one revision. failure is why the server does not speak it, or nil.
func Revision(revision string, failure error) Finding {
	if failure != nil {
		return found(revisionNotSpoken, AboutServer, revision, "Not spoken: "+failure.Error())
	}
	return found(revisionSpoken, AboutServer, revision, "Spoken")
}

// Echoed reports a server that has agreed to a revision which does not exist.
func Echoed(madeUp string) Finding {
	return found(echoedRevision, AboutFrame, "initialize", "The server also agreed to "+madeUp+", which is no revision.")
}

// IsRevision reports whether a finding came from Revision, and if so whether that one is spoken.
func (f Finding) IsRevision() (is, spoken bool) {
	return f.Rule == revisionSpoken || f.Rule == revisionNotSpoken, f.Rule == revisionSpoken
}
