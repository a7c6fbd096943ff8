import type * as Bridge from "../../wailsjs/go/bridge/API";

// Types are read off the methods, so they do not depend on which Go package declares them.
type Reply<Method extends (...args: never[]) => unknown> = Awaited<ReturnType<Method>>;

export type ServerView = Reply<typeof Bridge.Servers>[number];
export type Server = ServerView["definition"];
export type Pair = Server["env"][number];
export type Failure = NonNullable<ServerView["failure"]>;
export type Prerequisites = Reply<typeof Bridge.Prerequisites>;

export type Project = Reply<typeof Bridge.Project>;
export type Membership = NonNullable<ServerView["project"]>;
export type Consent = Reply<typeof Bridge.Unapproved>[number];
export type NameInProject = Reply<typeof Bridge.NamesInProject>[number];
export type Filled = Reply<typeof Bridge.FillProject>;
export type Tests = Reply<typeof Bridge.Tests>;
export type ServerTests = Tests["servers"][number];
export type FlowTest = Tests["flows"][number];

export type ImportSource = Parameters<typeof Bridge.PreviewImport>[0];
export type ImportPreview = Reply<typeof Bridge.PreviewImport>;
export type ImportCandidate = ImportPreview["candidates"][number];

export type Health = Reply<typeof Bridge.Health>;
export type Aspect = Health["problems"];

export type Catalog = Reply<typeof Bridge.Catalog>;
export type CatalogEntry = Catalog["entries"][number];
export type ToolNode = Reply<typeof Bridge.Nodes>[number];
export type Port = ToolNode["inputs"][number];
export type Definition = Reply<typeof Bridge.Definition>;
export type Skill = Reply<typeof Bridge.Skill>;
export type SkillFile = Skill["files"][number];
export type Shape = NonNullable<Definition["shape"]>;
export type Problem = Reply<typeof Bridge.Validate>[number];

export type CallRequest = Parameters<typeof Bridge.StartCall>[0];
export type Suggestion = Reply<typeof Bridge.StandardMethods>[number];
export type Call = Reply<typeof Bridge.Call>;
export type CallSummary = Call["summary"];
export type CallResult = NonNullable<Call["result"]>;
export type Replay = Reply<typeof Bridge.Replay>;
export type NameMark = Reply<typeof Bridge.Marks>[number];
export type Mark = NameMark["mark"];
export type HiddenPage = Reply<typeof Bridge.Hidden>;
export type HiddenValue = HiddenPage["rows"][number];
export type DiffRow = Reply<typeof Bridge.DiffDetail>;
export type Block = CallResult["blocks"][number];
export type Frame = Reply<typeof Bridge.Frames>["frames"][number];
export type Question = Reply<typeof Bridge.Questions>[number];
export type OfferedTool = Question["tools"][number];
export type Answer = Parameters<typeof Bridge.Answer>[1];
export type Sampled = Reply<typeof Bridge.Sample>;
export type ToolUse = NonNullable<Answer["toolUses"]>[number];

export type Source = Parameters<typeof Bridge.DocumentText>[0];
export type Page = Reply<typeof Bridge.DocumentPage>;
export type Matches = Reply<typeof Bridge.FindInDocument>;

export type FlowEntry = Reply<typeof Bridge.Flows>["flows"][number];
export type FlowValue = Parameters<typeof Bridge.RunFlows>[1][number];
export type Flow = Reply<typeof Bridge.Flow>;
export type FlowStep = Flow["steps"][number];
export type FlowProblem = Flow["problems"][number];
export type FlowEdit = Parameters<typeof Bridge.EditFlow>[2][number];
export type FlowRun = Reply<typeof Bridge.FlowRuns>[number];
export type StepRun = FlowRun["steps"][number];
export type FlowCase = FlowStep["cases"][number];
export type CaseState = Reply<typeof Bridge.CaseStates>[number];
export type Asking = Parameters<typeof Bridge.RunWithModel>[2];
export type EvalRun = NonNullable<StepRun["evals"]>[number];
export type EvalChange = NonNullable<EvalRun["stale"]>[number];
export type EvalSummary = NonNullable<FlowRun["evals"]>;
export type Trial = EvalRun["trials"][number];
export type Score = EvalRun["score"];
export type ChatEval = Reply<typeof Bridge.ChatEval>;
export type Checks = Reply<typeof Bridge.Checks>;
export type WatchState = Reply<typeof Bridge.Watches>[number];

export type ProblemReport = Reply<typeof Bridge.Problems>;
export type ProblemGroup = ProblemReport["groups"][number];
export type Finding = ProblemGroup["findings"][number];

export type ContractChanges = Reply<typeof Bridge.Changes>;
export type ContractChange = ContractChanges["rows"][number];
export type ToolCost = Reply<typeof Bridge.Cost>["tools"][number];

export type Host = Reply<typeof Bridge.Hosts>[number];
export type HostColumn = Reply<typeof Bridge.HostMatrix>["columns"][number];
export type HostRow = Reply<typeof Bridge.HostMatrix>["rows"][number];
export type HostFault = Reply<typeof Bridge.HostCell>[number];
export type HostSource = HostFault["source"];
export type ModelResult = Reply<typeof Bridge.ResultAs>;

export type FuzzRun = Reply<typeof Bridge.Fuzz>;
export type FuzzFinding = FuzzRun["findings"][number];
export type FuzzScope = Reply<typeof Bridge.FuzzScope>;
export type FuzzTool = FuzzScope["tools"][number];

export type LoadPlan = Parameters<typeof Bridge.StartLoad>[1];
export type LoadReport = Reply<typeof Bridge.LoadReport>;
export type LoadSummary = LoadReport["load"];
export type LoadMoment = LoadReport["plot"]["timeline"][number];

export type Model = Reply<typeof Bridge.Models>[number];
export type ChatRow = Reply<typeof Bridge.Chats>[number];
export type BusyChat = Reply<typeof Bridge.BusyChats>[number];
export type ChatSetup = Reply<typeof Bridge.Chat>["setup"];
export type ChatTool = Reply<typeof Bridge.ChatTools>[number];
export type ChatLive = Reply<typeof Bridge.NextInChat>["live"];
export type ChatApproval = NonNullable<ChatLive["sides"][number]["approval"]>;
export type ChatVerdict = Parameters<typeof Bridge.DecideCall>[2];
export type ChatEntry = Reply<typeof Bridge.NextInChat>["entries"][number];
export type ChatTurn = NonNullable<ChatEntry["turn"]>;
export type ChatCall = ChatTurn["calls"][number];

export type AppNews = Reply<typeof Bridge.AppNews>;
export type AppDownload = NonNullable<AppNews["state"]["download"]>;
export type AppOffer = NonNullable<AppNews["state"]["tools"]>;
export type AppResult = Reply<typeof Bridge.CallAppTool>;
export type AppMode = AppNews["state"]["mode"];
export type Link = NonNullable<Question["link"]>;

/** Says that something is out of date, never what it became. A callId of 0 means any call. */
export type Change = Parameters<typeof Bridge.Types>[0]["events"][number];
export type Topic = Change["topic"];
