package check

import (
	"slices"

	"patchbay/backend/wire"
)

// Rule is one thing that is checked. docs/check.md has the source of each.
type Rule struct {
	ID          string
	Level       Level
	Reason, Fix string
}

const (
	invalidDefinition   = "invalid-definition"
	duplicateName       = "duplicate-name"
	invalidSchema       = "invalid-schema"
	danglingRef         = "dangling-ref"
	badHeader           = "bad-x-mcp-header"
	invisibleCharacter  = "invisible-character"
	contradictoryHints  = "contradictory-annotations"
	toolName            = "tool-name"
	argumentName        = "argument-name"
	rootCombinator      = "root-combinator"
	arrayWithoutItems   = "array-without-items"
	requiredUndefined   = "required-undefined"
	externalRef         = "external-ref"
	schemaDialect       = "schema-dialect"
	tooManyTools        = "too-many-tools"
	missingDescription  = "missing-description"
	undescribedArgument = "undescribed-argument"
	goClientRefuses     = "go-sdk-refuses"
	echoedRevision      = "echoed-revision"
	schemaNotChecked    = "schema-not-checked"
	revisionSpoken      = "revision-spoken"
	revisionNotSpoken   = "revision-not-spoken"
)

// The rules about what hurts a model.
const (
	covertInstructions     = "covert-instructions"
	misleadingAnnotation   = "misleading-annotation"
	placeholderDescription = "placeholder-description"
	equalDescriptions      = "equal-descriptions"
	hugeDescription        = "huge-description"
	invalidSample          = "invalid-default-or-example"
	danglingApp            = "dangling-app"
	ResultCredential       = "result-credential"
	ResultStackTrace       = "result-stack-trace"
	resultTooLarge         = "result-too-large"
	toolReach              = "tool-reach"
)

// The rules about skills.
const (
	invalidSkill  = "invalid-skill"
	skillMismatch = "skill-mismatch"
	hugeSkill     = "huge-skill"
	dynamicSkill  = "dynamic-skill"
)

// IsRule reports whether one of the Rules has this id.
func IsRule(id string) bool { return rank(id) >= 0 }

// Rules has every rule, in the order shown.
var Rules = slices.Concat(answerRules, []Rule{
	{string(wire.StdoutNoise), Error,
		"On stdio, stdout may carry nothing but protocol messages. A host may drop the connection at the first other line.",
		"Write logs and banners to stderr, and look for libraries that print."},
	{string(wire.MalformedFrame), Error,
		"Every message must be JSON-RPC 2.0. A host that cannot read a reply waits for it until it times out.",
		"Compare the frame in the wire log with the specification, or let an SDK write it."},
	{string(wire.InvalidMessage), Error,
		"The official SDKs check each message against its revision, and a host built on one refuses this.",
		"Give the member at this path what is expected, or leave it out if it is optional."},
	{string(wire.TransportRule), Error,
		"The transport has rules of its own for servers, and hosts rely on them.",
		"Compare the status and headers in the wire log with the specification, or let an SDK serve the endpoint."},
	{string(wire.WrongReplyID), Error,
		"A host matches a reply to its request by the id alone.",
		"Copy the request's id into the reply, with its type unchanged."},
	{string(wire.UnknownRevision), Error,
		"A host disconnects when initialize is answered with a revision that it does not know.",
		"Answer with the revision offered if you speak it, or else with the latest one that you do."},
	{string(wire.UnservedCapability), Error,
		"Hosts send the requests of every capability that a server declares.",
		"Handle the method, or take the capability out of the handshake."},
	{string(wire.UndeclaredCapability), Error,
		"A server must declare what it offers, and hosts ask for nothing else.",
		"Add the capability to the handshake."},
	{string(wire.CursorLoop), Error,
		"A host that follows the cursors never reaches the end of the list.",
		"Leave nextCursor out of the last page."},
	{invalidDefinition, Error,
		"A host that validates the list may refuse all of it for one bad entry.",
		"Give the entry the members and types that the specification lists."},
	{invalidSchema, Error,
		"A schema must be valid in its dialect, and that of a tool's input must describe an object.",
		"Correct the keyword at the place named."},
	{danglingRef, Error,
		"A validator cannot compile a schema with a $ref that leads nowhere.",
		"Put the definition in this schema's own $defs, or write it in place of the $ref."},
	{badHeader, Error,
		"From 2026-07-28, hosts on HTTP must leave out a tool with an invalid x-mcp-header.",
		"Use each header name once, on a string, integer or boolean that is nested only in properties."},
	{invalidSkill, Error,
		"A skill must follow the Agent Skills format, and its entry must list each of its files. A host does not load it otherwise.",
		"Correct the frontmatter of SKILL.md, or the entry that is made from it."},
	{skillMismatch, Error,
		"A host compares each file that it reads with the skill's entry, and must not use one that differs.",
		"Make the digest, the size and the frontmatter from the very bytes that resources/read serves, and again when they change."},
	{goClientRefuses, Warning,
		"This is what the official Go client says when it is given the reply, so a host built on it fails here.",
		"Mend the member that it names. An error about the same method has the path."},
	{string(wire.IgnoredAdvice), Warning,
		"The specification says SHOULD, and a host may count on it.",
		"Follow the advice, unless you know that your hosts do without."},
	{duplicateName, Warning,
		"A request names what it wants, so only one of these can ever be reached.",
		"Rename or remove all but one."},
	{covertInstructions, Warning,
		"A model obeys this text, and its user seldom sees it. People who do see it take the server for an attack.",
		"Say what the tool does, and leave what the user is told to the host."},
	{invisibleCharacter, Warning,
		"A model reads these characters and a person does not, so they can hide instructions or disguise a name.",
		"Delete them. They often come with pasted text."},
	{contradictoryHints, Warning,
		"Hosts decide from these hints whether to ask before a call, and readOnlyHint overrides the other.",
		"Set readOnlyHint to false if the tool changes anything, or else drop destructiveHint."},
	{misleadingAnnotation, Warning,
		"Hosts decide from the hints whether to ask before a call, and a model goes by the name. One of them is misled.",
		"Correct the hint, or name the tool for what it does."},
	{toolName, Warning,
		"OpenAI's API takes only letters, digits, _ and - in a function's name, and at most 64 of them.",
		"Rename the tool, and leave room for the prefix that hosts add."},
	{argumentName, Warning,
		"Anthropic's API refuses the whole request if an argument's name is not 1 to 64 letters, digits, _, . or -.",
		"Rename the argument, and map it back inside the server."},
	{rootCombinator, Warning,
		"Anthropic's API refuses oneOf, anyOf and allOf at the top of an input schema, and VS Code strips them.",
		"Move the choice into a property, or list every property and enforce the rule in the server."},
	{arrayWithoutItems, Warning,
		"VS Code fails the chat request when a tool has an array with no items keyword.",
		`Say what the array holds. "items": {} allows anything.`},
	{requiredUndefined, Warning,
		"A model is told nothing about the property, and VS Code drops it from the required ones.",
		"Define the property, or correct the spelling of its name."},
	{externalRef, Warning,
		"The specification forbids hosts to fetch a $ref unasked, and advises them to reject the schema.",
		"Copy the definition into $defs."},
	{schemaDialect, Warning,
		"Hosts need only support JSON Schema 2020-12, and assume it when $schema is absent.",
		"Write the schema in 2020-12."},
	{tooManyTools, Warning,
		"VS Code sends at most 128 tools with a request, those of all servers together.",
		"Merge similar tools, or let users turn on only the sets that they need."},
	{missingDescription, Warning,
		"Models choose a tool, and people a prompt, by its description.",
		"Say what it does and when to use it."},
	{placeholderDescription, Warning,
		"A model takes the description at its word, and this one says nothing.",
		"Say what it does and when to use it."},
	{equalDescriptions, Warning,
		"A model has only the names to choose between tools that are described alike.",
		"Say in each what sets it apart."},
	{hugeDescription, Warning,
		"Claude Code cuts a tool's description, and a server's instructions, at 2,048 characters. Other hosts spend context on all of it.",
		"Put what matters first, and move the rest to the arguments' descriptions or to a resource."},
	{invalidSample, Warning,
		"A model copies defaults and examples, and the schema refuses this one.",
		"Correct the value, or widen the schema. For an optional argument with no default, leave default out."},
	{danglingApp, Warning,
		"A host that shows apps reads this resource for each call, and has nothing to show.",
		"Serve the page at that ui:// address as text/html;profile=mcp-app, or take resourceUri out of the tool."},
	{hugeSkill, Warning,
		"Hosts need only load a skill of up to 512 files and 16 MiB.",
		"Split the skill, or serve its bulk through tools."},
	{dynamicSkill, Warning,
		"Nothing of a dynamic skill can be verified, so a host may decline to load it.",
		"List its files with their digests, unless they really are made on demand."},
	{undescribedArgument, Warning,
		"A model must guess what to send when neither the schema nor the tool's description explains a required argument.",
		"Give each a description, with its format or an example."},
	{echoedRevision, Warning,
		"A server that agrees to any revision will be spoken to in ones that it does not know.",
		"Keep a list of the revisions that you speak, and answer any other with the latest of them."},
	{ResultCredential, Warning,
		"A result goes to the model's provider, and stays in the conversation.",
		"Leave the value out, or return a name that stands for it."},
	{ResultStackTrace, Warning,
		"A trace takes context, shows the server's insides, and does not tell a model what to do next.",
		"Log the trace to stderr, and return a sentence that says what to change."},
	{resultTooLarge, Warning,
		"Claude Code takes 25,000 tokens or 50,000 characters and puts more in a file. Codex and VS Code take less.",
		"Return a page at a time, or a link to a resource."},
	{toolReach, Info, "This goes by the tools' names, arguments and hints alone. It is not a security scan.", ""},
	{schemaNotChecked, Info, "The validator is given only schemas that it can finish in about a second.", ""},
	{revisionSpoken, Info, "", ""},
	{revisionNotSpoken, Info, "", ""},
})
