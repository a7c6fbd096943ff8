//go:build bindings

package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"

	"patchbay/backend/bridge"
)

func init() { writeBindings = writeBindingsWithUnions }

// Wails writes enums, to which TypeScript will not assign a string literal. Each
// is given one member, whose name is the union that is to stand in its place.
var placeholder = regexp.MustCompile(`export enum (\w+) \{\s+(.+) = "",\s+\}`)

// writeBindingsWithUnions has each named string type that the bridge's methods
// lead to become the union of its constants.
func writeBindingsWithUnions() error {
	api := &bridge.API{}
	reached := map[reflect.Type]bool{}
	for method := range reflect.TypeOf(api).Methods() {
		reach(method.Type, reached)
	}
	var enums []any
	for named := range reached {
		if named.Kind() != reflect.String || named.PkgPath() == "" {
			continue
		}
		constants, err := constantsOf(named)
		if err != nil {
			return err
		}
		member := reflect.StructOf([]reflect.StructField{{Name: "Value", Type: named}, {Name: "TSName", Type: reflect.TypeFor[string]()}})
		members := reflect.MakeSlice(reflect.SliceOf(member), 1, 1)
		members.Index(0).FieldByName("TSName").SetString(strings.Join(constants, " | "))
		enums = append(enums, members.Interface())
	}
	if err := wails.Run(&options.App{Bind: []any{api}, EnumBind: enums}); err != nil {
		return err
	}
	const path = "frontend/wailsjs/go/models.ts"
	models, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, placeholder.ReplaceAll(models, []byte("export type $1 = $2;")), 0o600)
}

// reach notes a type, and all that cross the bridge as a part of it.
func reach(from reflect.Type, reached map[reflect.Type]bool) {
	if reached[from] {
		return
	}
	reached[from] = true
	switch from.Kind() {
	case reflect.Pointer, reflect.Slice:
		reach(from.Elem(), reached)
	case reflect.Func:
		for _, part := range slices.AppendSeq(slices.Collect(from.Ins()), from.Outs()) {
			reach(part, reached)
		}
	case reflect.Struct:
		for field := range from.Fields() {
			if field.IsExported() && field.Tag.Get("json") != "-" {
				reach(field.Type, reached)
			}
		}
	}
}

// constantsOf reads a type's constants, as quoted, from its package's source: a program has no list of them.
func constantsOf(named reflect.Type) (constants []string, err error) {
	paths, _ := filepath.Glob(strings.TrimPrefix(named.PkgPath(), "patchbay/") + "/*.go") // the pattern is sound
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			return nil, err
		}
		for node := range ast.Preorder(file) {
			spec, ok := node.(*ast.ValueSpec)
			if !ok || len(spec.Values) != 1 || types.ExprString(spec.Type) != named.Name() {
				continue
			}
			if literal, ok := spec.Values[0].(*ast.BasicLit); ok {
				constants = append(constants, literal.Value)
			}
		}
	}
	if constants == nil {
		return nil, fmt.Errorf("%s crosses the bridge, but has no constants", named)
	}
	return constants, nil
}
