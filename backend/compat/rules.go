package compat

import "slices"

// The hosts that a product's rules apply to. A vendor's own id stands for all of its products.
var (
	anthropicAPI = words{"claude", "claude-strict"}
	claudeCode   = words{"claude", "claude-code"}
	claudeAI     = words{"claude", "claude-ai"}
	claudeStrict = words{"claude-strict"}
	openaiAPI    = words{"openai", "openai-strict"}
	codex        = words{"openai", "codex"}
	openaiStrict = words{"openai-strict"}
	geminiAPI    = words{"gemini"}
	geminiCLI    = words{"gemini", "gemini-cli"}
	vscode       = words{"vscode"}
	cursor       = words{"cursor"}
	bedrock      = words{"bedrock"}
)

const (
	github = "https://github.com/"

	claudeCodeDocs   = "https://code.claude.com/docs/en/mcp"
	claudeStrictDocs = "https://platform.claude.com/docs/en/build-with-claude/structured-outputs/schema-rules"
	openaiStrictDocs = "https://developers.openai.com/api/docs/guides/structured-outputs"
	copilotCode      = github + "microsoft/vscode/blob/1e35be9c32be402c495b477faeb12cd7a336b0b8/extensions/copilot/src/extension/tools/common/toolSchemaNormalizer.ts"

	readJan2 = "read 2027-01-02"
	readJan3 = "read 2027-01-03"

	throughCopy    = "The vendor's page was read through a third party's copy."
	onlyParameters = "Shown only for the API's parameters field. Its parametersJsonSchema takes more of JSON Schema."
	allStrict      = "Every tool is counted as strict."
	onlyGPT4       = "Only with models of the GPT-4 family."

	plainName      = "Use only letters, digits, _ and - in the name."
	shorterName    = "Shorten the name, and leave room for a server's name before it."
	flatRoot       = "Move the choice into a property, or list every property and enforce the rule in the server."
	fewerTools     = "Merge similar tools, or let users turn on only the sets that they need."
	limitInWords   = "State the limit in the description too, and enforce it in the server."
	limitElsewhere = "Take the keyword out, state the limit in the description, and enforce it in the server."
	closeObject    = `Add "additionalProperties": false, and send a map as a list of keys and values.`
	dropFormat     = "Take the format out, and name it in the description."
)

// Rules has every rule. docs/hosts.md lists them, and a test holds it to these rows.
var Rules = []Rule{
	{"claude-dot-in-name", claudeAI, Hides, nameMatches{&unportableName, "contains"},
		"Claude Desktop and claude.ai take only letters, digits, _ and - in a tool's name. One dot hides every tool of the connector.", plainName,
		Source{github + "evoila/meho/issues/2745", "2026-08-02", ""}, "tool-name"},
	{"claude-name-over-64", claudeAI, Hides, nameOver{limit: 64},
		"Claude Desktop and claude.ai load no tool of a server that has a name of more than 64 characters.", shorterName,
		Source{github + "NetApp/netapp-dataops-toolkit/issues/38", "2026-03-18", "The limit is read from the pattern in the error that the report quotes."}, "tool-name"},
	{"claude-prefixed-name-over-128", claudeCode, Drops, nameOver{limit: 128, prefix: "mcp__%s__"},
		"Claude Code leaves a tool out when its name passes 128 characters, with mcp__SERVER__ before it.", shorterName,
		Source{claudeCodeDocs + "#tools-with-names-longer-than-128-characters", readJan2, throughCopy}, "tool-name"},
	{"claude-property-key-pattern", words{"claude", "claude-code", "claude-strict"}, Drops, argumentName{&portableArgument},
		"An argument's name must be 1 to 64 letters, digits, _, . or -. Claude Code leaves the tool out, and the bare API refuses the request.",
		"Rename the argument, and map it back inside the server.",
		Source{claudeCodeDocs + "#tools-with-invalid-input-schemas", readJan2, throughCopy}, "argument-name"},
	{"claude-root-combinator", anthropicAPI, Refuses, keyword{names: words{"oneOf", "anyOf", "allOf"}, atRoot: true},
		"Anthropic's API refuses oneOf, anyOf and allOf at the top of an input schema.", flatRoot,
		Source{github + "makenotion/notion-mcp-server/issues/341", "2026-08-05", ""}, "root-combinator"},
	{"claude-code-root-combinator", words{"claude-code"}, Drops, keyword{names: words{"oneOf", "anyOf", "allOf"}, atRoot: true},
		"Claude Code has left out, with no error, tools that have oneOf, anyOf or allOf at the top of their input schema.", flatRoot,
		Source{github + "opentokenz/mcpx/issues/28", "2026-09-21", "Users' reports. Some versions flatten the schema and keep the tool."}, "root-combinator"},
	{"claude-long-description", claudeCode, Cuts, descriptionOver(4096),
		"Claude Code cuts a description at 4,096 characters, or at 16,384 when tool search loads it.", "Shorten it, and put what matters most first.",
		Source{claudeCodeDocs + "#tool-search-for-mcp-server-authors", readJan2, throughCopy + " Before 2.1.295 the limit was 2,048."}, ""},
	{"claude-draft-07-tuple", anthropicAPI, Refuses, keyword{names: words{"items"}, that: isList{}},
		"Anthropic's API reads every input schema as 2020-12, where items cannot be a list.", "Give items one schema, or use an object with a property for each place.",
		Source{github + "hyperdxio/hyperdx/pull/2925", "2026-08-17", "Only in clients that pass the schema on as it is."}, ""},
	{"claude-boolean-property-schema", claudeAI, Hides, booleanArgument{},
		"Claude Desktop and the Agent SDK lose all of a server's tools when an argument's schema is a bare true.", "Write {} in place of true, or better, give it a type.",
		Source{github + "anthropics/claude-code/issues/92900", "2026-09-08", "Reported for true; false is taken to do the same."}, ""},

	{"claude-strict-over-20-tools", claudeStrict, Refuses, toolsOver(20),
		"A request can have 20 strict tools.", fewerTools, Source{claudeStrictDocs, readJan3, throughCopy + " " + allStrict}, ""},
	{"claude-strict-optional-over-24", claudeStrict, Refuses, sumOver{24, "optional properties", optionalCount},
		"The strict tools of a request can have 24 optional parameters together.", "Require the arguments that have a sensible default.",
		Source{claudeStrictDocs, readJan3, throughCopy + " " + allStrict}, ""},
	{"claude-strict-unions-over-16", claudeStrict, Refuses, sumOver{16, "properties of several types", unionCount},
		"The strict tools of a request can have 16 parameters with anyOf or a list of types together.", "Give each argument one type.",
		Source{claudeStrictDocs, readJan3, throughCopy + " " + allStrict}, ""},
	{"claude-strict-open-object", claudeStrict, Refuses, lacks{ofType: "object", keyword: "additionalProperties", value: "false"},
		"Strict tool use needs additionalProperties to be false on every object.", closeObject, Source{claudeStrictDocs, readJan3, ""}, ""},
	{"claude-strict-min-items", claudeStrict, Refuses, keyword{names: words{"minItems"}, that: isOver(1)},
		"Strict tool use takes minItems only as 0 or 1.", limitElsewhere, Source{claudeStrictDocs, readJan3, ""}, ""},
	{"claude-strict-constraint", claudeStrict, Refuses,
		keyword{names: words{"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "maxItems", "uniqueItems", "contains"}},
		"Strict tool use takes no limits on numbers, on a string's length or on arrays, but for minItems.", limitElsewhere,
		Source{claudeStrictDocs, readJan3, "Most of Anthropic's SDK helpers can take these out before sending."}, ""},
	{"claude-strict-one-of", claudeStrict, Refuses, keyword{names: words{"oneOf", "not"}},
		"Strict tool use has neither oneOf nor not.", "Use anyOf in place of oneOf, and enforce a not in the server.", Source{claudeStrictDocs, readJan3, ""}, ""},
	{"claude-strict-anyof-with-type", claudeStrict, Refuses, keyword{names: words{"anyOf"}, that: isBeside{"type", "properties"}},
		"Strict tool use refuses anyOf with type or properties beside it.", "Move those keywords into each branch.", Source{claudeStrictDocs, readJan3, ""}, ""},
	{"claude-strict-recursion", claudeStrict, Refuses, refLoop{},
		"Strict tool use takes no recursive schema.", "Write out a fixed number of levels, or send a flat list with ids.", Source{claudeStrictDocs, readJan3, ""}, ""},
	{"claude-strict-complex-enum", claudeStrict, Refuses, keyword{names: words{"enum"}, that: collection},
		"Strict tool use takes no object or array in an enum.", "List a name for each choice, and map it back inside the server.", Source{claudeStrictDocs, readJan3, ""}, ""},
	{"claude-strict-format", claudeStrict, Refuses,
		keyword{names: words{"format"}, that: isNoneOf{"date-time", "time", "date", "duration", "email", "hostname", "uri", "ipv4", "ipv6", "uuid"}},
		"Strict tool use knows ten string formats.", dropFormat, Source{claudeStrictDocs, readJan3, "The page lists the formats that work, and does not say how another fails."}, ""},
	{"claude-strict-pattern", claudeStrict, Refuses, keyword{names: words{"pattern"}, that: contains{&advancedRegexp}},
		"Strict tool use takes no backreference, lookaround or word boundary in a pattern.", "Simplify the pattern, and check the rest in the server.", Source{claudeStrictDocs, readJan3, ""}, ""},

	{"openai-over-128-tools", openaiAPI, Refuses, toolsOver(128),
		"Chat Completions refuses a request with more than 128 tools.", fewerTools,
		Source{github + "zed-industries/zed/issues/32946", "2025-06-18", "Chat Completions only. Requests to Responses with more tools have been reported."}, "too-many-tools"},
	{"openai-name-characters", openaiAPI, Refuses, nameMatches{&unportableName, "contains"},
		"OpenAI's API takes only letters, digits, _ and - in a function's name.", plainName,
		Source{github + "Scaffoldic/agentforge-py/pull/60", "2026-06-03", "A third party's report. Only in clients that send the name as it is."}, "tool-name"},
	{"openai-name-over-64", openaiAPI, Refuses, nameOver{limit: 64},
		"OpenAI's API takes at most 64 characters in a function's name.", shorterName,
		Source{github + "microsoft/foundry-dev-tools/issues/723", "2026-09-04", "Only in clients that send the name as it is."}, "tool-name"},
	{"openai-object-without-properties", openaiAPI, Refuses, lacks{ofType: "object", keyword: "properties", atRoot: true},
		"OpenAI's API refuses an input schema with no properties, the usual shape of a tool without arguments.", `Add "properties": {}.`,
		Source{github + "inboxapi/cli/issues/106", "2026-05-06", ""}, ""},
	{"openai-root-combinator", words{"openai", "openai-strict", "codex"}, Refuses, keyword{names: words{"oneOf", "anyOf", "allOf", "enum", "not"}, atRoot: true},
		"OpenAI's API refuses oneOf, anyOf, allOf, enum and not at the top of an input schema.", flatRoot,
		Source{github + "Dicklesworthstone/flywheel_connectors/issues/49", "2026-05-20", ""}, "root-combinator"},
	{"openai-pattern-unicode-property", openaiAPI, Refuses, keyword{names: words{"pattern"}, that: contains{&unicodeProperty}},
		`OpenAI's API cannot compile \p{...} in a pattern.`, "Write out the ranges, or check the value in the server.",
		Source{github + "langfuse/langfuse/issues/14770", "2026-07-03", ""}, ""},
	{"openai-codex-drops-constraints", codex, Alters,
		keyword{names: words{"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "pattern", "format", "default", "maxItems", "uniqueItems"}},
		"Codex keeps a fixed set of keywords, so its model never sees limits, patterns, formats or defaults.", limitInWords,
		Source{github + "openai/codex/blob/339e981ba71b131eae3e2086a22b143f455a8cb8/codex-rs/tools/src/json_schema/types.rs", readJan3, "Read from the code, with no report of a failure."}, ""},

	{"openai-strict-optional-property", openaiStrict, Refuses, optionalProperty{},
		"Strict mode needs every property to be required.", "Require it, and allow null for when it has no value.",
		Source{github + "anomalyco/opencode/issues/13737", "2026-02-15", ""}, ""},
	{"openai-strict-open-object", openaiStrict, Refuses, lacks{ofType: "object", keyword: "additionalProperties", value: "false"},
		"Strict mode needs additionalProperties to be false on every object.", closeObject, Source{openaiStrictDocs, readJan3, throughCopy}, ""},
	{"openai-strict-format-uri", openaiStrict, Refuses,
		keyword{names: words{"format"}, that: isNoneOf{"date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"}},
		"Strict mode knows a short list of string formats, and uri is not on it.", dropFormat,
		Source{github + "posit-dev/chatlas/pull/255", "2026-01-02", "Reported for uri."}, ""},
	{"openai-strict-ref-with-siblings", openaiStrict, Refuses, keyword{names: words{"$ref"}, that: isBeside{}},
		"Strict mode refuses a $ref with any other keyword beside it, even a description.", "Move the keyword into the definition, or write the definition in place.",
		Source{github + "camel-ai/camel/issues/3001", "2025-08-10", "One report, through Azure OpenAI. Strict mode is inferred."}, ""},
	{"openai-strict-all-of", openaiStrict, Refuses, keyword{names: words{"allOf"}},
		"Strict mode does not permit allOf.", "Merge the branches into one schema.",
		Source{github + "makenotion/notion-mcp-server/issues/102", "2025-08-07", "One report. Strict mode is inferred."}, ""},
	{"openai-strict-depth-over-10", openaiStrict, Refuses, nestedOver(10),
		"Strict mode allows ten levels of nesting.", "Flatten the arguments.", Source{openaiStrictDocs, readJan3, throughCopy}, ""},
	{"openai-strict-enum-over-1000", openaiStrict, Refuses, totalOver{1000, "enum values", enumCount},
		"Strict mode allows 1,000 enum values in a schema.", "Take a plain string, and offer a tool that looks the values up.", Source{openaiStrictDocs, readJan3, throughCopy}, ""},
	{"openai-strict-properties-over-5000", openaiStrict, Refuses, totalOver{5000, "properties", propertyCount},
		"Strict mode allows 5,000 properties in a schema.", "Split the tool.", Source{openaiStrictDocs, readJan3, throughCopy}, ""},

	{"gemini-over-512-tools", geminiCLI, Refuses, toolsOver(512),
		"Gemini's API refuses a request with more than 512 tools, those of all servers together.", fewerTools,
		Source{github + "google-gemini/gemini-cli/issues/19083", "2026-02-14", ""}, "too-many-tools"},
	{"gemini-leading-digit", geminiAPI, Refuses, nameMatches{&noLetterFirst, "starts with"},
		"Gemini's API needs a function's name to start with a letter or _.", "Start the name with a letter.",
		Source{github + "SuperClaude-Org/SuperGemini_Framework/issues/12", "2025-10-02", "Only in clients that send the bare name. Gemini CLI adds a prefix."}, ""},
	{"gemini-name-characters", geminiAPI, Refuses, nameMatches{&notForGemini, "contains"},
		"Gemini's API takes only letters, digits, _, ., : and - in a function's name.", plainName,
		Source{github + "Yeachan-Heo/oh-my-claudecode/issues/235", "2026-01-31", "Only in clients that send the name as it is."}, "tool-name"},
	{"gemini-name-over-64", geminiAPI, Refuses, nameOver{limit: 64},
		"Gemini's API takes at most 64 characters in a function's name.", shorterName,
		Source{github + "Yeachan-Heo/oh-my-claudecode/issues/235", "2026-01-31", "Only in clients that send the name as it is."}, "tool-name"},
	{"gemini-cli-prefixed-name-over-63", geminiCLI, Cuts, nameOver{limit: 63, prefix: "mcp_%s_"},
		"Gemini CLI keeps the first and last 30 characters of a long name, with mcp_SERVER_ before it. Two tools can end up as one.", shorterName,
		Source{github + "google-gemini/gemini-cli/pull/28971", "2026-08-23", ""}, "tool-name"},
	{"gemini-type-array", geminiAPI, Refuses, keyword{names: words{"type"}, that: isList{}},
		"Gemini's schema takes one type, not a list.", "Give one type, and leave the property out of required in place of null.",
		Source{github + "n8n-io/n8n/issues/15553", "2025", onlyParameters}, ""},
	{"gemini-array-without-items", geminiAPI, Refuses, lacks{ofType: "array", keyword: "items"},
		"Gemini's schema needs items on every array.", "Say what the array holds.",
		Source{github + "Ingenimax/agent-sdk-go/pull/319", "2026-04-21", onlyParameters}, "array-without-items"},
	{"gemini-anyof-with-siblings", geminiAPI, Refuses, keyword{names: words{"anyOf"}, that: isBeside{}},
		"Gemini on Vertex refuses anyOf with any other keyword beside it, even a description.", "Move the other keywords into each branch.",
		Source{github + "anomalyco/opencode/issues/15795", "2026-03-03", onlyParameters}, ""},
	{"gemini-non-string-enum", geminiAPI, Refuses, keyword{names: words{"enum"}, that: nonString},
		"Gemini's schema takes only strings in an enum.", "List the values as strings, or name them in the description.",
		Source{github + "anomalyco/opencode/issues/2687", "2025-09-19", onlyParameters}, ""},
	{"gemini-const", geminiAPI, Refuses, keyword{names: words{"const"}},
		"Gemini's schema has no const, and refuses it as unknown.", "Use an enum of one value.",
		Source{github + "zed-industries/zed/issues/45552", "2025-12-23", onlyParameters}, ""},
	{"gemini-exclusive-minimum", geminiAPI, Refuses, keyword{names: words{"exclusiveMinimum", "exclusiveMaximum"}},
		"Gemini's schema has no exclusive bounds, and refuses them as unknown.", "Use minimum and maximum.",
		Source{github + "zendev-sh/zenflow/issues/14", "2026-06-19", onlyParameters + " Reported for exclusiveMinimum."}, ""},
	{"gemini-additional-properties", geminiAPI, Refuses, keyword{names: words{"additionalProperties"}},
		"Gemini's schema has no additionalProperties, which the strict modes of others demand.", "Take it out, or have the client send parametersJsonSchema.",
		Source{github + "zed-industries/zed/issues/45552", "2025-12-23", onlyParameters}, ""},
	{"gemini-ref-defs", geminiAPI, Refuses, keyword{names: words{"$ref", "$defs"}},
		"Gemini's schema has neither $ref nor $defs.", "Write each definition in place, or have the client send parametersJsonSchema.",
		Source{github + "googleapis/python-genai/issues/1122", "2025-07", onlyParameters}, ""},
	{"gemini-required-ref-loop", geminiAPI, Refuses, refLoop{onlyRequired: true},
		"Gemini refuses a loop of $refs through required properties, even where a branch of anyOf ends it.", "Make one property of the loop optional.",
		Source{github + "juspay/juspay-mcp/pull/132", "2026-05-27", ""}, ""},

	{"vscode-over-128-tools", vscode, Refuses, toolsOver(128),
		"VS Code fails a request with more than 128 tools, those of all servers together.", fewerTools,
		Source{github + "microsoft/vscode/issues/337428", "2026-09-23", "Users' reports."}, "too-many-tools"},
	{"vscode-array-without-items", vscode, Refuses, lacks{ofType: "array", keyword: "items", plainly: true},
		"VS Code fails the whole chat request when an array has no items.", `Say what the array holds. "items": {} allows anything.`,
		Source{copilotCode, readJan3, ""}, "array-without-items"},
	{"vscode-prefixed-name-over-64", vscode, Cuts, nameOver{limit: 64, prefix: "mcp_%s_", mostServer: 13},
		"VS Code puts a prefix of up to 18 characters before a name, and cuts the whole at 64.", "Keep the name within 46 characters.",
		Source{github + "microsoft/vscode/blob/0052d689f910e056718b44fdecc7a5e1ad2c3b66/src/vs/workbench/contrib/mcp/common/mcpServer.ts", readJan2, ""}, "tool-name"},
	{"vscode-parameter-description-over-1024", vscode, Cuts, keyword{names: words{"description"}, that: isLongerThan(1024)},
		"VS Code cuts each description inside a schema at 1,024 characters.", "Shorten it, or move the detail to the tool's description.", Source{copilotCode, readJan3, onlyGPT4}, ""},
	{"vscode-required-not-in-properties", vscode, Alters, undefinedRequired{},
		"VS Code takes out of required any name that properties lacks.", "Define the property, or correct the spelling of its name.", Source{copilotCode, readJan3, ""}, "required-undefined"},
	{"vscode-root-combinator", vscode, Alters, keyword{names: words{"oneOf", "anyOf", "allOf", "not", "if", "then", "else"}, atRoot: true},
		"VS Code deletes oneOf, anyOf, allOf, not, if, then and else from the top of an input schema.", flatRoot, Source{copilotCode, readJan3, ""}, "root-combinator"},
	{"vscode-tuple", vscode, Alters, keyword{names: words{"items"}, that: isList{}},
		"VS Code turns a list of items into anyOf, which loses their order.", "Use an object with a property for each place.",
		Source{copilotCode, readJan3, "Only with models of the Claude, GPT-4 and o4 families."}, ""},
	{"vscode-no-description", vscode, Alters, noDescription{orAbsent: true},
		"VS Code gives the model a placeholder for a tool with no description.", "Say what the tool does and when to use it.", Source{copilotCode, readJan3, ""}, "missing-description"},

	{"cursor-server-plus-name-over-60", cursor, Drops, nameOver{limit: 60, prefix: "%s"},
		"Cursor leaves a tool out when its name and the server's together pass 60 characters.", shorterName,
		Source{github + "ComposioHQ/composio/issues/2788", "2026-02-27", "Users' reports, and none later than this."}, "tool-name"},
	{"cursor-output-prefix-items", cursor, Refuses, inOutput{keyword{names: words{"prefixItems"}, that: hasFalseItems{}}},
		"Cursor checks results by draft-07, where this tuple allows no item, so every correct result fails.", `Use maxItems in place of "items": false.`,
		Source{github + "ScriptedAlchemy/agent-bundle/pull/580", "2026-09-05", "One third party's report."}, ""},

	{"bedrock-name-over-64", bedrock, Refuses, nameOver{limit: 64},
		"Bedrock's Converse refuses a name of more than 64 characters, though MCP allows 128.", shorterName,
		Source{github + "awslabs/mcp/issues/3181", "2026-04-17", ""}, "tool-name"},
	{"bedrock-name-characters", bedrock, Refuses, nameMatches{&unportableName, "contains"},
		"Bedrock's Converse takes only letters, digits, _ and - in a tool's name.", plainName,
		Source{github + "RooCodeInc/Roo-Code/pull/10022", "2025-12-11", ""}, "tool-name"},
	{"bedrock-empty-description", bedrock, Refuses, noDescription{},
		"Bedrock's Converse refuses a description that is there but empty.", "Say what the tool does and when to use it.",
		Source{github + "danny-avila/LibreChat/issues/13209", "2026-05-20", ""}, "missing-description"},
}

// IsRule reports whether one of the Rules has this id.
func IsRule(id string) bool {
	return slices.ContainsFunc(Rules, func(rule Rule) bool { return rule.ID == id })
}
