package secret_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"patchbay/backend/secret"
)

// Keys of one vendor start alike, and one may be the start of another.
func TestIndexFindsTheLongestOfSecretsThatStartAlike(t *testing.T) {
	whole := "vnd_" + strings.Repeat("9fK2xQ7b", 8)
	random := rand.New(rand.NewPCG(1, 2))
	var index secret.Index
	for _, extra := range append(random.Perm(40), random.Perm(40)...) {
		index.Add(secret.Secret{Label: "key", Value: whole[:20+extra]})
	}
	for length := 20; length <= len(whole); length++ {
		want := whole[:min(length, 59)]
		if spans := index.Hunt("a " + whole[:length] + " b"); len(spans) != 1 || spans[0].Value != want {
			t.Errorf("in %d bytes: got %v, want %s", length, spans, want)
		}
	}
}

func TestIndexLosesNothingAsItGrows(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var index secret.Index
	var earlier string
	for _, count := range []int{0, 100, 20_000, 100} {
		index = index.Successor()
		values := make([]string, count)
		for i := range values {
			values[i] = fmt.Sprintf("%016x%016x", random.Uint64(), random.Uint64())
			index.Add(secret.Secret{Label: "key", Value: values[i]})
		}
		text := strings.Join(values, " ")
		if found := len(index.Hunt(text)); found != count {
			t.Errorf("found %d of %d", found, count)
		}
		if found := len(index.Hunt(earlier)); found != 0 {
			t.Errorf("found %d of the index before", found)
		}
		earlier = text
	}
}
