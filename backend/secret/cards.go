package secret

import (
	"strings"

	"patchbay/backend/wire"
)

// cardNumber matches a payment card's number under the name "number", soon after the word "card".
var cardNumber = wire.Pattern(`^(?:\\u00\d\d|\D){0,40}?(?i:number|_no|num)\b(?:\\u00\d\d|[^\da-zA-Z]){1,12}([2-6]\d{3}(?:[ -]?\d){9,15})\b`)

func readCard(f *finder, _, at int) ([]Span, int) {
	const reach = 90
	near := f.text[at:min(len(f.text), at+reach)]
	if !strings.Contains(near, "um") && !strings.Contains(near, "UM") && !strings.Contains(near, "_no") {
		return nil, at
	}
	match := cardNumber().FindStringSubmatchIndex(near)
	if match == nil || !passesLuhn(near[match[2]:match[3]]) {
		return nil, at
	}
	return f.span("card_number", at+match[2], at+match[3]), at
}

func passesLuhn(number string) bool {
	sum, isDoubled := 0, false
	for i := len(number) - 1; i >= 0; i-- {
		if !isDigit(number[i]) {
			continue
		}
		digit := int(number[i] - '0')
		if isDoubled {
			digit = 2*digit%10 + 2*digit/10
		}
		sum, isDoubled = sum+digit, !isDoubled
	}
	return sum%10 == 0
}
