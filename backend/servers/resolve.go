package servers

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"patchbay/backend/config"
	"patchbay/backend/mask"
	"patchbay/backend/store"
	"patchbay/backend/textfile"
	"patchbay/backend/wire"
)

// Resolved is a server as it is to be reached.
type Resolved struct {
	config.Server               // with its secrets in place and its references filled in
	Saved         *store.Server // what it came from, if it is saved
	Shown         string        // its command or URL with masks, which is known even if a reference fails
}

// lookUp returns a definition with its overrides, and with masks for what is sealed.
func (d *Directory) lookUp(ref Ref) (config.Server, *store.Server, error) {
	if ref.definition != nil {
		return ref.definition.Overlay(ref.overrides), nil, nil
	}
	saved, err := d.data.Store.Servers.Get(ref.Name)
	if err != nil {
		return config.Server{}.Overlay(ref.overrides), nil, err
	}
	return saved.Definition.Overlay(ref.overrides), &saved, nil
}

// Masked returns a definition without opening its secrets. One that is gone has only its overrides.
func (d *Directory) Masked(ref Ref) config.Server {
	server, _, _ := d.lookUp(ref)
	return server
}

// Unsealed returns a definition with its secrets in place of masks, and the saved
// form that it came from, if any. It may ask for the key, though not for what is overridden.
func (d *Directory) Unsealed(ctx context.Context, ref Ref) (config.Server, *store.Server, error) {
	server, saved, err := d.lookUp(ref)
	if saved != nil {
		server, err = d.Restore(ctx, *saved, server)
	}
	return server, saved, err
}

// Resolve returns the settings to reach a server with, and has their secrets masked from now on.
func (d *Directory) Resolve(ctx context.Context, ref Ref) (Resolved, error) {
	server, saved, err := d.Unsealed(ctx, ref)
	if err != nil {
		return Resolved{Saved: saved}, wire.AsFailure(err, wire.StageSecrets)
	}
	public, _ := server.Hide()
	server, err = d.fillIn(server, d.Masks(ref))
	resolved := Resolved{Server: server, Saved: saved, Shown: public.Target()}
	if err != nil {
		return resolved, wire.AsFailure(err, wire.StageSettings)
	}
	return resolved, nil
}

func (d *Directory) fillIn(server config.Server, masks *mask.Server) (config.Server, error) {
	server, referenced, err := server.Resolve(d.Environment.Lookup, textfile.Read)
	if _, gaps := errors.AsType[config.MissingInputs](err); gaps {
		return server, wire.AsFailure(err, wire.StageSettings).WithHint("Enter it in the server's settings, or give it with --input NAME=VALUE.")
	} else if err != nil {
		return server, wire.AsFailure(err, wire.StageSettings).WithHint("Supply what is missing, or edit the server. A variable can have a default: ${NAME:-value}.")
	}
	masks.Configure(slices.Concat(server.Secrets(), referenced), MarksOf(server))
	if err := cmp.Or(server.Check(), server.CheckCleartext(referenced)); err != nil {
		return server, err
	}
	if IsDemo(server) {
		server.Command = OwnProgram()
	}
	return server, nil
}

// FillInPart resolves some settings of a definition, so that another that is sealed or unset does not stand in the way.
func (d *Directory) FillInPart(whole, part config.Server) (config.Server, error) {
	part.Inputs, part.Optional, part.Folder, part.BareVariables = whole.Inputs, whole.Optional, whole.Folder, whole.BareVariables
	part.VariablesFile = whole.VariablesFile
	resolved, _, err := part.Resolve(d.Environment.Lookup, textfile.Read)
	return resolved, err
}

// URL fills in the references of a definition's URL alone, and leaves its masks.
func (d *Directory) URL(server config.Server) (string, error) {
	resolved, err := d.FillInPart(server, config.Server{URL: server.URL})
	return resolved.URL, err
}

// UnsealedURL is URL with the values in place of the masks. It asks for the key only if the URL has one.
func (d *Directory) UnsealedURL(ctx context.Context, saved store.Server) (string, error) {
	url, err := d.URL(saved.Definition)
	if err != nil || !wire.MaskPattern.MatchString(url) {
		return url, err
	}
	whole := saved.Definition
	unsealed, err := d.Restore(ctx, saved, config.Server{URL: whole.URL, Inputs: whole.Inputs})
	if err != nil {
		return "", err
	}
	whole.URL, whole.Inputs = unsealed.URL, unsealed.Inputs
	return d.URL(whole)
}

// Masks returns what masks a server's record. Each environment has its own, since a
// setting's mask stands for its value there. They last, as that value must stay hidden.
func (d *Directory) Masks(ref Ref) *mask.Server {
	d.mu.Lock()
	defer d.mu.Unlock()
	key := [3]string{ref.label, ref.Environment, ref.Overlay}
	if d.masks[key] == nil {
		d.masks[key] = d.data.Masks.Server(ref.label)
	}
	return d.masks[key]
}

// MarksOf returns what a server's settings say of names, which holds for all of its tools.
func MarksOf(server config.Server) store.Marks {
	marks := store.Marks{}
	for _, name := range server.Secret {
		marks[name] = store.Hidden
	}
	for _, name := range server.Plain {
		marks[name] = store.Plain
	}
	return marks
}
