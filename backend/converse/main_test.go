package converse_test

import (
	"testing"

	"patchbay/backend/coretest"
)

func TestMain(m *testing.M) { coretest.Main(m) }
