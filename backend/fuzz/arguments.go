package fuzz

import (
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"patchbay/backend/schema"
	"patchbay/backend/wire"
)

// with returns JSON that has a value at a path, or for "" none. It makes what is missing on the way.
func with(whole string, path []schema.Step, value string) string {
	if len(path) == 0 {
		return value
	}
	step, outer := path[0], gjson.Parse(whole)
	if step.InArray && len(outer.Array()) == 0 || outer.IsArray() != step.InArray || outer.Type != gjson.JSON || step.IsBranch && !isSameBranch(outer, step.Around) {
		outer = gjson.Parse(step.Around)
	}
	return replaced(outer, step.Key, with(memberOf(outer, step.Key).Raw, path[1:], value))
}

// isSameBranch takes a value for a branch's if it has all of that one's members, and its first as it is, which is mostly the tag.
func isSameBranch(value gjson.Result, sample string) bool {
	place := 0
	for key, member := range gjson.Parse(sample).ForEach {
		own := memberOf(value, key.String())
		if !own.Exists() || place == 0 && own.Raw != member.Raw {
			return false
		}
		place++
	}
	return true
}

func memberOf(outer gjson.Result, key string) gjson.Result {
	if !outer.IsArray() {
		return outer.Get(gjson.Escape(key))
	}
	if index, err := strconv.Atoi(key); err == nil && index < len(outer.Array()) {
		return outer.Array()[index]
	}
	return gjson.Result{}
}

// replaced returns an object or an array with another value under a key, or for "" without it.
func replaced(outer gjson.Result, key, value string) string {
	var parts []string
	if outer.IsArray() {
		for _, item := range outer.Array() {
			parts = append(parts, item.Raw)
		}
		if index, _ := strconv.Atoi(key); index < len(parts) {
			parts[index] = value
		} else {
			parts = append(parts, value)
		}
		return wire.Array(slices.DeleteFunc(parts, func(item string) bool { return item == "" }))
	}
	isThere := false
	for name, member := range outer.ForEach {
		if name.Str == key {
			member.Raw, isThere = value, true
		}
		parts = append(parts, name.Str, member.Raw)
	}
	if !isThere {
		parts = append(parts, key, value)
	}
	return wire.Object(parts...)
}

func valueAt(whole string, path []schema.Step) gjson.Result {
	value := gjson.Parse(whole)
	for _, step := range path {
		value = memberOf(value, step.Key)
	}
	return value
}

// smaller returns values that are one step simpler, the boldest first. With cutsText it also shortens long texts.
func smaller(value gjson.Result, cutsText bool) (simpler []string) {
	if text := []rune(value.Str); cutsText && len(text) > 8 {
		return []string{wire.Quote(string(text[:1])), wire.Quote(string(text[:len(text)/2])), wire.Quote(string(text[len(text)/2:]))}
	}
	if value.Type != gjson.JSON {
		return nil
	}
	if items := value.Array(); value.IsArray() && len(items) > 3 {
		return []string{wire.Array([]string{items[0].Raw}), wire.Array([]string{items[0].Raw, items[1].Raw})}
	}
	var inner []string
	for key, member := range value.ForEach {
		simpler = append(simpler, replaced(value, key.String(), ""))
		for _, simple := range smaller(member, cutsText) {
			inner = append(inner, replaced(value, key.String(), simple))
		}
	}
	return append(simpler, inner...)
}
