// Package xslices has the list functions that the standard slices package lacks.
package xslices

// Map returns what convert makes of each item. It is never nil.
func Map[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Filter returns a new list of the items that keep is true of. It is nil only if items is.
func Filter[T any](items []T, keep func(T) bool) []T {
	kept := items[:0:0]
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Unique returns a new list of the first of each equal item, in their order.
func Unique[T comparable](items []T) []T {
	seen := map[T]bool{}
	return Filter(items, func(item T) bool {
		first := !seen[item]
		seen[item] = true
		return first
	})
}
