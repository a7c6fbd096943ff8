package core

import (
	"context"

	"patchbay/backend/mask"
	"patchbay/backend/secret"
	"patchbay/backend/wire"
)

// HiddenValue is a secret that the history masks in a call.
type HiddenValue struct {
	Tag  string `json:"tag"`
	Name string `json:"name"`
	Mask string `json:"mask"`
	Kept bool   `json:"kept"` // its value can be had, with the key
}

// Hidden returns the secrets of a call, but for those of its server's own settings. It opens none.
func (c *Core) Hidden(callID int64) ([]HiddenValue, error) {
	secrets, err := c.store.CallSecrets(callID)
	if err != nil || len(secrets) == 0 {
		return []HiddenValue{}, err
	}
	call, err := c.storedCall(callID)
	values := make([]HiddenValue, len(secrets))
	for i, each := range secrets {
		_, remembered := c.peer(call.Server).masks.Remembered(each.Tag)
		values[i] = HiddenValue{Tag: each.Tag, Name: each.Name, Mask: wire.Mask(each.Label + "." + each.Tag), Kept: remembered || each.Sealed != nil}
	}
	return values, err
}

// Revealed is the values behind a call's masks.
type Revealed struct {
	byTag   map[string]string
	secrets []secret.Secret // by the names that they had
}

// Value returns the one with a tag.
func (r Revealed) Value(tag string) (string, error) {
	value, kept := r.byTag[tag]
	if !kept {
		return "", notFound("the value was not kept, or the key that sealed it is lost")
	}
	return value, nil
}

// In returns a text of the call without those masks.
func (r Revealed) In(text string) string { return mask.Reveal(text, r.byTag) }

// RevealCall returns those of a call's secrets that were kept. It may ask for the key.
func (c *Core) RevealCall(ctx context.Context, callID int64) (Revealed, error) {
	call, err := c.storedCall(callID)
	if err != nil {
		return Revealed{}, err
	}
	return c.reveal(ctx, call.Call, true)
}

func (c *Core) reveal(ctx context.Context, call wire.Call, mayAsk bool) (Revealed, error) {
	secrets, err := c.store.CallSecrets(call.ID)
	revealed := Revealed{byTag: map[string]string{}}
	for _, each := range secrets {
		value, known := c.peer(call.Server).masks.Remembered(each.Tag)
		if !known && each.Sealed != nil {
			opened, err := c.masks.Open(ctx, each.Sealed, mayAsk)
			if err != nil {
				return Revealed{}, invalid("cannot open the secrets of call %d: %w", call.ID, err)
			}
			value, known = string(opened), opened != nil
		}
		if known {
			revealed.byTag[each.Tag] = value
			revealed.secrets = append(revealed.secrets, secret.Secret{Label: each.Name, Value: value})
		}
	}
	return revealed, err
}

func requestOf(call wire.Call) CallRequest {
	return CallRequest{Server: call.Server, Method: call.Method, Name: call.Name, Arguments: call.Arguments, Meta: call.Meta, AsTask: call.AsTask}
}

// Request returns the request behind a call, with the values of its masks where the key is at hand.
func (c *Core) Request(ctx context.Context, callID int64) (CallRequest, error) {
	return c.requestBehind(ctx, callID, false)
}

func (c *Core) requestBehind(ctx context.Context, callID int64, mayAsk bool) (CallRequest, error) {
	if running := c.running(callID); running != nil {
		return running.request, nil
	}
	call, err := c.storedCall(callID)
	request := requestOf(call.Call)
	if err != nil || !wire.MaskPattern.MatchString(call.Name+call.Arguments+call.Meta) {
		return request, err
	}
	revealed, err := c.reveal(ctx, call.Call, mayAsk)
	request.Name, request.Arguments, request.Meta = revealed.In(call.Name), revealed.In(call.Arguments), revealed.In(call.Meta)
	// They are secrets in the next call too, though it may reach us by way of the page.
	request.Secrets = revealed.secrets
	c.peer(call.Server).masks.Place(revealed.secrets)
	return request, err
}
