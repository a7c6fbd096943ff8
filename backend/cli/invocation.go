package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/servers"
	"patchbay/backend/suggest"
	"patchbay/backend/wire"
)

// invocation is what call, read, prompt and send share: one request, the way
// to its server and the form of its answer.
type invocation struct {
	via         connection
	as          format
	server      servers.Ref
	request     pool.Request
	assignments []assignment
	versus      string // a second environment to make the call in
}

func (o *invocation) register(cmd *cobra.Command) {
	o.via.registerAnswers(cmd)
	registerModel(cmd, &o.via.sampling.model, "have the model of this `NAME` answer sampling; a terminal asks you first")
	o.registerUnasked(cmd)
}

// registerUnasked is register for a command that answers no questions.
func (o *invocation) registerUnasked(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.request.Meta, "meta", "", "members for the request's _meta: `JSON`, @FILE, or - for standard input")
	o.via.register(cmd)
	o.as.register(cmd)
}

func (o *invocation) registerArgs(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.request.Arguments, "args", "", "all arguments: `JSON`, @FILE, or - for standard input")
}

func (o *invocation) registerTask(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.request.AsTask, "task", false, "ask a 2025-11-25 server to run the tool as a task")
}

// invokeNamed is invoke for the operands SERVER NAME [key=text | key:=json]...
func (a *app) invokeNamed(cmd *cobra.Command, args []string, o *invocation, use func(*core.Core) error) (err error) {
	if o.request.Name = args[1]; args[1] == "" {
		return usageError(cmd, errors.New("the name or URI is empty"))
	}
	if o.assignments, err = parseAssignments(args[2:]); err != nil {
		return err
	}
	if cmd.Flags().Changed("args") {
		if o.request.Arguments, err = readJSON(cmd.Context(), "--args", o.request.Arguments, a.in); err != nil {
			return err
		}
	}
	return a.invoke(cmd, args[0], o, use)
}

// invoke completes the request from its flags, and runs use on the SERVER operand.
func (a *app) invoke(cmd *cobra.Command, operand string, o *invocation, use func(*core.Core) error) (err error) {
	if cmd.Flags().Changed("meta") {
		if o.request.Meta, err = readJSON(cmd.Context(), "--meta", o.request.Meta, a.in); err != nil {
			return err
		}
	}
	return a.withServer(cmd.Context(), operand, &o.via, func(c *core.Core, server servers.Ref) error {
		o.server = server
		return use(c)
	})
}

// perform makes a call. It fails unless the server has answered, or had no answer to give.
func (a *app) perform(ctx context.Context, c *core.Core, server servers.Ref, request pool.Request) (pool.Result, error) {
	if changed, err := c.Marks.SetFromOverrides(ctx, server, request); err != nil {
		a.notices.warn(err.Error())
	} else if changed > 0 {
		a.notices.printf(plain, "The mark is remembered for this tool. Past calls changed: %d. 'patchbay secrets' takes it off.", changed)
	}
	running, err := c.Pool.Start(ctx, server, request, pool.CallOptions{Source: wire.FromCLI})
	if err != nil {
		return pool.Result{}, err
	}
	result, err := running.Wait()
	a.notices.clearProgress()
	if err != nil {
		a.notices.warn(err.Error())
	}
	switch {
	case result.Failure != nil:
		return result, result.Failure
	case result.Outcome == wire.Cancelled:
		return result, errDismissed
	}
	return result, nil
}

// performLast makes a command's only call, and prints the answer.
func (a *app) performLast(ctx context.Context, c *core.Core, o *invocation, show resultPrinter) error {
	result, err := a.perform(ctx, c, o.server, o.request)
	if err != nil {
		return err
	}
	if definition, err := c.Pool.Definition(o.server, o.request.Kind(), o.request.Name); err == nil && o.request.Name != "" && o.request.Method != wire.ReadResource {
		a.notices.fits("arguments", definition.InputSchema, o.request.Arguments)
	}
	if o.request.Method == wire.GetPrompt && o.request.Name != "" && result.Outcome != wire.OK {
		prompts, _ := c.Pool.List(ctx, o.server, registry.Prompt) // without them there is nothing to suggest
		defer a.suggest(prompts, o.request.Name)
	}
	defer a.hangUp(c, o.server)()
	return a.printReply(ctx, result, o.as, show)
}

// suggest follows the answer to a name that the server does not list with the names that are like it.
func (a *app) suggest(list *registry.List, name string) {
	if question := suggest.DidYouMean(name, list.Names()); question != "" {
		_ = a.out.flush() // keeps the order on a terminal; Main reports a failure
		a.notices.printf(plain, "The server lists no %s called %s. %s", list.Kind, wire.Quote(name), escapeLine(question))
	}
}
