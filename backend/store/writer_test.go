package store

import (
	"errors"
	"testing"
)

func TestAGlanceNeitherWaitsForAWriteNorSeesItEarly(t *testing.T) {
	s, err := Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	look := func() (version string, marks int) {
		version, errVersion := s.Secrets.Version()
		byTool, errMarks := s.Secrets.Marks("s")
		if err := errors.Join(errVersion, errMarks); err != nil {
			t.Fatal(err)
		}
		return version, len(byTool)
	}
	before, _ := look()
	err = s.write(func(tx transaction) error {
		err := errors.Join(announceSecrets(tx), execIn(tx, "INSERT INTO marks VALUES ('s', 'tool', 'pin', ?)", Hidden))
		if version, marks := look(); version != before || marks != 0 {
			t.Errorf("during the write: version %s and %d marks", version, marks)
		}
		return err
	})
	if version, marks := look(); err != nil || version == before || marks != 1 {
		t.Errorf("after the write: version %s and %d marks, %v", version, marks, err)
	}
}
