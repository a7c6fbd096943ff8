package flowedit_test

import (
	"fmt"
	"path/filepath"
	"testing"

	. "patchbay/backend/coretest"
)

func TestTheFolderOfFlowsMayBeNewAndUnderHome(t *testing.T) {
	home := WriteFiles(t, t.TempDir(), "notes.txt", "")
	t.Setenv("HOME", home)
	b := Open(t)
	for typed, why := range map[string]string{
		"~/notes.txt": "is a file, not a folder", "~/notes.txt/flows": "cannot be made", "flows": "whole path, such as ~/flows",
	} {
		Contains(t, fmt.Sprint(b.FlowFiles.SetFolder(typed)), why)
	}
	Check(t, b.FlowFiles.SetFolder("~/work/flows"))
	Equal(t, Must(b.FlowFiles.Folder())(t), filepath.Join(home, "work", "flows"))
	Equal(t, len(Must(b.FlowFiles.Paths())(t)), 0)
}
