package contract

// InstructionsKey is what a server's instructions are cached under, beside the kinds of its lists.
const InstructionsKey = "instructions"

// CompareInstructions returns the change in a server's instructions, if there is one.
// A mask in before stands for any one word.
func CompareInstructions(before, after string) []Change {
	change := Change{Class: Description, Rule: "instructions-changed", Kind: "server", Name: InstructionsKey, Before: before, After: after}
	switch {
	case same(before, after):
		return nil
	case before == "":
		change.Message = "The instructions were added."
	case after == "":
		change.Message = "The instructions were removed."
	default:
		change.Message = "The instructions changed."
	}
	return []Change{change}
}
