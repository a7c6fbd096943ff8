package bridge

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
)

const tokenPath = "/token"

// Gate is all that Wails binds. Wails cannot tell our page from a frame within
// it, so each call must show a token that only our page can read.
type Gate struct {
	token string
	api   reflect.Value
}

// NewGate returns the way in to api, with a token of its own.
func NewGate(api *API) *Gate { return &Gate{token: rand.Text(), api: reflect.ValueOf(api)} }

// Invoke calls a method of API with a JSON array of arguments.
func (g *Gate) Invoke(token, name string, arguments json.RawMessage) (result any, err error) {
	// Wails would leave the page waiting, and log the arguments with any secret in them.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error in %s: %v", name, cause)
		}
	}()
	if subtle.ConstantTimeCompare([]byte(token), []byte(g.token)) != 1 {
		return nil, errors.New("this call does not come from Patchbay's own page")
	}
	method := g.api.MethodByName(name)
	inputs, targets := make([]reflect.Value, method.Type().NumIn()), make([]any, method.Type().NumIn())
	for i := range inputs {
		target := reflect.New(method.Type().In(i))
		inputs[i], targets[i] = target.Elem(), target.Interface()
	}
	if err := json.Unmarshal(arguments, &targets); err != nil {
		return nil, fmt.Errorf("the arguments of %s: %w", name, err)
	}
	for _, output := range method.Call(inputs) {
		if output.Type() == reflect.TypeFor[error]() {
			err, _ = output.Interface().(error)
		} else {
			result = output.Interface()
		}
	}
	return result, err
}

// ServeToken gives the token to a fetch from the page's own origin. The web
// view lets no other origin read the answer.
func ServeToken(g *Gate, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != tokenPath {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/plain")
		w.Header().Set("Cache-Control", "no-store")
		_, _ = io.WriteString(w, g.token)
	})
}
