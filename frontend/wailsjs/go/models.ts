export namespace apps {
	
	export type Kind = "fromApp" | "toApp" | "console" | "csp" | "host";
	export type Mode = "inline" | "fullscreen";
	export interface File {
	    name: string;
	    size: number;
	    uri: string;
	    link?: platform.Link;
	    taken: boolean;
	}
	export interface Download {
	    id: number;
	    files: File[];
	}
	export interface Entry {
	    at: number;
	    kind: Kind;
	    problem: boolean;
	    summary: string;
	    body: string;
	}
	
	export interface Offer {
	    count: number;
	    revision: number;
	    failure: string;
	}
	export interface State {
	    ready: boolean;
	    height: number;
	    mode: Mode;
	    link?: platform.Link;
	    done: boolean;
	    download?: Download;
	    tools?: Offer;
	    lacks?: string[];
	    inlineOnly: boolean;
	}
	export interface News {
	    messages: string[];
	    log: Entry[];
	    state: State;
	    closed: boolean;
	}
	

}

export namespace bridge {
	
	export type Trace = "" | "definition" | "entries" | "frame" | "instructions" | "cost";
	export interface AppPart {
	    text: string;
	    image: string;
	}
	export interface AppResult {
	    isError: boolean;
	    parts: AppPart[];
	}
	export interface Block {
	    kind: wire.BlockKind;
	    text?: string;
	    source: viewer.Source;
	    mediaUrl?: string;
	    mimeType?: string;
	    uri?: string;
	    name?: string;
	    description?: string;
	    role?: string;
	    json?: boolean;
	    mirror?: boolean;
	    size: number;
	    firstPage?: document.Page;
	}
	export interface CallSummary {
	    id: number;
	    server: string;
	    method: string;
	    name: string;
	    outcome: wire.Outcome;
	    source: wire.Source;
	    invalid: boolean;
	    isLoad: boolean;
	    pinned: boolean;
	    startedAt: number;
	    durationMs: number;
	    size: number;
	    declined?: boolean;
	    argumentsLost?: boolean;
	    environment?: string;
	}
	export interface ErrorView {
	    code: string;
	    message: string;
	    data?: viewer.Source;
	}
	export interface ResultView {
	    blocks: Block[];
	    structured?: viewer.Source;
	    error?: ErrorView;
	    raw: viewer.Source;
	}
	export interface CallView {
	    summary: CallSummary;
	    arguments: string;
	    meta: string;
	    asTask: boolean;
	    flaws: wire.Flaw[];
	    wentWrong: boolean;
	    hasApp: boolean;
	    task?: wire.Task;
	    progress?: wire.Progress;
	    failure?: wire.Failure;
	    result?: ResultView;
	}
	export interface CaseState {
	    id: string;
	    version: string;
	    state: flow.State;
	    ms: number;
	    reason?: string;
	    score?: eval.Score;
	}
	export interface CaseView {
	    id: string;
	    line: number;
	    summary: string;
	    version: string;
	    prompt?: string;
	    expect?: string[];
	    writtenBy?: string;
	}
	export interface Entry {
	    kind: registry.Kind;
	    name: string;
	    label: string;
	    readOnly?: boolean;
	    destructive?: boolean;
	    flagged?: boolean;
	    rejected?: boolean;
	}
	export interface Catalog {
	    entries: Entry[];
	    warnings: string[];
	    toolsIncomplete?: boolean;
	}
	export interface ChatCall {
	    server: string;
	    tool: string;
	    arguments: string;
	    told: string;
	    state: converse.CallState;
	    callId: number;
	    interrupted: boolean;
	    invalid: boolean;
	    declined?: boolean;
	}
	export interface ChatCursor {
	    version: number;
	    stored: number;
	    from: number;
	}
	export interface ChatTurn {
	    side: number;
	    model: string;
	    text: string;
	    reasoning: string;
	    usage: model.Usage;
	    ms: number;
	    firstMs: number;
	    retries: number;
	    calls: ChatCall[];
	    end?: converse.End;
	    failure?: wire.Failure;
	    hasExchange: boolean;
	}
	export interface ChatEntry {
	    id: number;
	    prompt: string;
	    again: boolean;
	    isMasked: boolean;
	    turn?: ChatTurn;
	}
	export interface ChatEval {
	    eval: flowedit.Eval;
	    ask: string;
	    call?: flowedit.ModelCall;
	    notes: string[];
	}
	export interface ChatExchange {
	    sent: model.Exchange;
	    indented: string;
	}
	export interface ChatHead {
	    title: string;
	    setup: playground.Setup;
	    updatedAt: number;
	}
	export interface ChatNews {
	    cursor: ChatCursor;
	    live: playground.Live;
	    entries: ChatEntry[];
	}
	export interface ChatRow {
	    id: number;
	    title: string;
	    updatedAt: number;
	}
	export interface ChatTool {
	    name: string;
	    description: string;
	    readOnly: boolean;
	}
	
	export interface ProblemCounts {
	    errors: number;
	    warnings: number;
	}
	export interface CheckTest {
	    state: flow.State;
	    ms: number;
	    counts: ProblemCounts;
	    ignored: number;
	    findings: check.Finding[];
	}
	export interface ContractChange {
	    class: contract.Class;
	    rule: string;
	    kind: registry.Kind | 'server';
	    name: string;
	    path: string;
	    message: string;
	    before: diff.Excerpt;
	    after: diff.Excerpt;
	}
	export interface ContractChanges {
	    at: number;
	    breaking: number;
	    descriptions: number;
	    compatible: number;
	    rows: ContractChange[];
	}
	export interface Definition {
	    kind: registry.Kind;
	    name: string;
	    label: string;
	    description: string;
	    hints: string[];
	    problems: string[];
	    taskSupport: string;
	    rejected: boolean;
	    shape?: schema.Shape;
	    source: viewer.Source;
	}
	export interface DiffRow {
	    part: string;
	    path: string;
	    line: number;
	    kind: diff.Kind;
	    before: diff.Excerpt;
	    after: diff.Excerpt;
	}
	export interface DiffPage {
	    total: number;
	    rows: DiffRow[];
	}
	
	export interface Drafted {
	    drafts: flowedit.Draft[];
	    unusable: string[];
	    stopped: boolean;
	    failure?: wire.Failure;
	}
	
	export interface Error {
	    code?: wire.Code;
	    message: string;
	}
	
	export interface Excerpts {
	    before: diff.Excerpt;
	    after: diff.Excerpt;
	}
	export interface ExportHost {
	    id: string;
	    name: string;
	    file: string;
	}
	export interface FlowEntry {
	    path: string;
	    name: string;
	}
	export interface FlowList {
	    folder: string;
	    flows: FlowEntry[];
	}
	export interface StepTest {
	    report: flow.StepReport;
	    cases: number;
	    passed: number;
	    failed: number;
	}
	export interface FlowTest {
	    path: string;
	    name: string;
	    state: flow.State;
	    ms: number;
	    reason?: string;
	    problems: flow.Problem[];
	    steps: StepTest[];
	}
	export interface FlowValue {
	    path: string;
	    name: string;
	    value: string;
	}
	export interface OwnServer {
	    definition: config.Server;
	    target: string;
	}
	export interface StepView {
	    key: number;
	    id: string;
	    line: number;
	    server: string;
	    peer: string;
	    action: flow.Action;
	    name: string;
	    args: string;
	    expect: string[];
	    captures: config.Pair[];
	    control: string[];
	    place?: number[];
	    settings: Record<string, string>;
	    answers: string;
	    cases: CaseView[];
	    variables?: schema.Shape;
	}
	export interface FlowView {
	    path: string;
	    revision: string;
	    text: string;
	    problems: flow.Problem[];
	    steps: StepView[];
	    edges: flow.Edge[];
	    missing: string[];
	    route: string;
	    unapproved: OwnServer[];
	    inProject: boolean;
	    canUndo: boolean;
	    canRedo: boolean;
	}
	export interface FrameView {
	    id: number;
	    callId: number;
	    at: number;
	    direction: wire.Direction;
	    kind: wire.Kind;
	    method: string;
	    rpcId: string;
	    latencyMs: number;
	    level: string;
	    summary: string;
	    size: number;
	}
	export interface FramePage {
	    total: number;
	    frames: FrameView[];
	}
	
	export interface FuzzTool {
	    name: string;
	    needsAllowing: boolean;
	    destructive: boolean;
	}
	export interface FuzzChoices {
	    revision: string;
	    generation: string;
	    allowed: FuzzTool[];
	    confirmedHost: string;
	    seed: number;
	    calls: number;
	    seconds: number;
	}
	export interface FuzzFinding {
	    key: string;
	    standing: fuzzrun.Standing;
	    level: check.Level;
	    rule: string;
	    kind: registry.Kind;
	    subject: string;
	    message: string;
	    reason: string;
	    fix: string;
	    arguments: string;
	    callId: number;
	    stderr: string[];
	    also: string[];
	}
	export interface FuzzScope {
	    tools: FuzzTool[];
	    defaultCalls: number;
	    defaultSeconds: number;
	}
	
	export interface FuzzView {
	    state: flow.State;
	    reason?: string;
	    failure?: wire.Failure;
	    findings: FuzzFinding[];
	    counts: ProblemCounts;
	    share: number;
	    calls: number;
	    restarts: number;
	    seed: number;
	    ms: number;
	    leftOut: string[];
	    unreached: string[];
	    cut: string;
	}
	export interface HiddenPage {
	    total: number;
	    notKept: number;
	    names: string[];
	    moreNames: number;
	    rows: marks.HiddenValue[];
	}
	export interface HostChoice {
	    id: string;
	    label: string;
	    client: string;
	    declares: string[];
	    rules: number;
	}
	export interface HostColumn {
	    host: string;
	    refusesList: boolean;
	    refused: number;
	    hiddenBy: number;
	    dropped: number;
	    cut: number;
	    altered: number;
	}
	export interface HostFault {
	    rule: string;
	    effect: compat.Effect;
	    reason: string;
	    fix: string;
	    source: compat.Source;
	    places: compat.Place[];
	    more: number;
	}
	export interface HostRow {
	    name: string;
	    position: number;
	    cells: ('' | 'refuses' | 'drops' | 'cuts' | 'alters')[];
	}
	export interface HostMatrix {
	    columns: HostColumn[];
	    rows: HostRow[];
	}
	
	export interface ImportCandidate {
	    name: string;
	    standing: servers.Standing;
	    saveAs: string;
	    freeName: string;
	    target: string;
	    variables: string[];
	    inputs: string[];
	    notes: string[];
	    skipped: string;
	    host: string;
	    path: string;
	}
	export interface ImportPreview {
	    id: number;
	    candidates: ImportCandidate[];
	}
	export interface Imported {
	    names: string[];
	    notices: string[];
	}
	export interface Installed {
	    hosts: string[];
	    servers: number;
	}
	export interface ModelCheck {
	    ids: string[];
	    ms: number;
	    failure?: wire.Failure;
	}
	export interface ModelResult {
	    form: compat.Form;
	    gets: compat.Fact;
	    size: compat.Fact;
	    head: string;
	    cutBytes: number;
	    tail: string;
	    unshown: number;
	}
	export interface NameInProject {
	    label: string;
	    name: string;
	    isChosen: boolean;
	}
	export interface NameMark {
	    name: string;
	    mark: store.Mark;
	}
	export interface OfferedTool {
	    name: string;
	    description: string;
	    shape?: schema.Shape;
	}
	export interface OpenedApp {
	    id: string;
	    address: string;
	}
	export interface Output {
	    name: string;
	    type: string;
	    required: boolean;
	    expression: string;
	}
	
	
	export interface ProblemRow {
	    kind: registry.Kind | 'frame' | 'server';
	    subject: string;
	    message: string;
	    opens: Trace;
	    frameAt?: number;
	    entries?: viewer.Source;
	}
	export interface ProblemGroup {
	    level: check.Level;
	    rule: string;
	    reason: string;
	    fix: string;
	    findings: ProblemRow[];
	}
	export interface RevisionTrial {
	    revision: string;
	    spoken: boolean;
	    message: string;
	}
	export interface ProblemReport {
	    counts: ProblemCounts;
	    groups: ProblemGroup[];
	    revisions: RevisionTrial[];
	}
	
	export interface Question {
	    id: number;
	    server: string;
	    callId: number;
	    kind: pool.QuestionKind;
	    message: string;
	    shape?: schema.Shape;
	    defaults: string;
	    systemPrompt: string;
	    turns: Block[];
	    tools: OfferedTool[];
	    link?: platform.Link;
	    confirms: boolean;
	    source: viewer.Source;
	}
	export interface RecentProject {
	    name: string;
	    folder: string;
	}
	export interface ResultWarning {
	    rule: string;
	    message: string;
	    reason: string;
	    fix: string;
	}
	export interface ResultReport {
	    schema: schema.Problem[];
	    warnings: ResultWarning[];
	}
	
	
	
	export interface Sampled {
	    sample?: converse.Sample;
	    failure?: wire.Failure;
	}
	export interface Saved {
	    notice: string;
	}
	export interface ServerInfo {
	    name: string;
	    title: string;
	    version: string;
	    protocol: string;
	    transport: string;
	    instructions: string;
	    capabilities: string[];
	    icon?: string;
	}
	export interface SnapshotTest {
	    state: flow.State;
	    file: string;
	    changes: ContractChanges;
	    updated: boolean;
	    problem?: string;
	}
	export interface ServerTests {
	    name: string;
	    label: string;
	    failure?: wire.Failure;
	    reason?: string;
	    check: CheckTest;
	    snapshot: SnapshotTest;
	    fuzz?: FuzzView;
	}
	export interface ServerView {
	    name: string;
	    definition: config.Server;
	    target: string;
	    status: session.Status;
	    failure?: wire.Failure;
	    info?: ServerInfo;
	    subscriptions: pool.Subscription[];
	    catalogRevision: string;
	    revision: string;
	    generation: string;
	    mayAsk: boolean;
	    project?: roster.Membership;
	}
	export interface SkillFinding {
	    rule: string;
	    message: string;
	}
	export interface SkillFile {
	    path: string;
	    size: number;
	    digest: string;
	    state: check.Integrity;
	    problem: string;
	    callId: number;
	    read: pool.Request;
	}
	export interface SkillField {
	    name: string;
	    value: string;
	}
	export interface Skill {
	    label: string;
	    description: string;
	    fields: SkillField[];
	    dynamic: boolean;
	    files: SkillFile[];
	    findings: SkillFinding[];
	}
	
	
	
	
	
	
	export interface Subject {
	    server: string;
	    kind: string;
	    name: string;
	    questionId: number;
	    appId?: string;
	}
	export interface Suggestion {
	    method: string;
	    about: string;
	    params: string;
	    absent: boolean;
	}
	export interface TapSnippet {
	    text: string;
	    notes: string[];
	    commands: string[];
	}
	export interface TestsView {
	    state: flow.State;
	    servers: ServerTests[];
	    flows: FlowTest[];
	    coverage: testrun.Coverage;
	}
	export interface ToolNode {
	    name: string;
	    label: string;
	    description: string;
	    readOnly: boolean;
	    destructive: boolean;
	    inputs: schema.Port[];
	    outputs: Output[];
	}
	export interface WatchPlan {
	    watched: string[];
	    folder: string;
	    buildFolder: string;
	}

}

export namespace check {
	
	export type Integrity = "unread" | "verified" | "unverifiable" | "differs" | "unreadable";
	export type Level = "error" | "warning" | "info";
	export interface Finding {
	    level: Level;
	    rule: string;
	    subject: string;
	    message: string;
	    kind: string;
	    reason?: string;
	    fix?: string;
	    host?: string;
	    hosts?: string[];
	    effect?: string;
	    path?: string;
	    source?: string;
	    date?: string;
	    note?: string;
	}

}

export namespace compat {
	
	export type Effect = "refuses" | "hides" | "drops" | "cuts" | "alters";
	export type Form = "text" | "structured" | "unknown";
	export interface Source {
	    url: string;
	    date: string;
	    note?: string;
	}
	export interface Fact {
	    text: string;
	    source?: Source;
	}
	export interface Place {
	    path: string;
	    what: string;
	}

}

export namespace config {
	
	export type Grant = "" | "client_credentials" | "jwt_bearer" | "enterprise";
	export type Transport = "stdio" | "http" | "sse";
	export interface Input {
	    name: string;
	    placeholder: string;
	    description: string;
	    value: string;
	    choices?: string[];
	    optional?: boolean;
	    offered?: boolean;
	    group?: string;
	}
	export interface Pair {
	    name: string;
	    value: string;
	}
	export interface OAuth {
	    grant: Grant;
	    clientId: string;
	    clientSecret: string;
	    clientMetadataUrl: string;
	    privateKeyFile: string;
	    assertion: string;
	    idpTokenUrl: string;
	    idpClientId: string;
	    idpClientSecret: string;
	    scopes: string;
	    resource: string;
	    params: Pair[];
	    redirectUri: string;
	    issuer: string;
	    authorizationUrl: string;
	    tokenUrl: string;
	    registrationUrl: string;
	    dpop: boolean;
	}
	
	export interface TLS {
	    caFile: string;
	    certFile: string;
	    keyFile: string;
	    skipVerify: boolean;
	}
	export interface Server {
	    name: string;
	    transport: Transport;
	    command: string;
	    args: string[];
	    env: Pair[];
	    envFile: string;
	    cwd: string;
	    url: string;
	    headers: Pair[];
	    protocol: string;
	    logLevel: string;
	    roots: string[];
	    tls: TLS;
	    oauth: OAuth;
	    inputs: Input[];
	    as?: string;
	    optional?: string[];
	    variablesFile?: string;
	    folder: string;
	    bareVariables: boolean;
	    connectTimeoutMs: number;
	    callTimeoutMs: number;
	    allowCleartext: boolean;
	    noHistory: boolean;
	    secret: string[];
	    plain: string[];
	}
	
	export interface Watch {
	    on: boolean;
	    paths: string[];
	    build: string;
	}

}

export namespace contract {
	
	export type Class = "breaking" | "compatible" | "description";

}

export namespace converse {
	
	export type CallState = "pending" | "asking" | "running" | "ok" | "toolError" | "rpcError" | "failed" | "cancelled" | "notAllowed" | "unknownTool" | "badArguments" | "notRun";
	export type End = "answered" | "cutOff" | "refused" | "turnLimit" | "tokenLimit" | "firstChoice" | "stopped" | "failed" | "callCancelled" | "serverChanged";
	export interface Call {
	    asked: model.ToolCall;
	    server: string;
	    tool: string;
	    state: CallState;
	    callId: number;
	    told: string;
	}
	export interface Limits {
	    turns: number;
	    tokens: number;
	    replyTokens: number;
	}
	export interface Sample {
	    answer: pool.Answer;
	    ending: model.Ending;
	    usage: model.Usage;
	    ms: number;
	}

}

export namespace diff {
	
	export type Kind = "added" | "removed" | "changed";
	export interface Excerpt {
	    lead: string;
	    differs: string;
	    tail: string;
	}

}

export namespace document {
	
	export type TokenKind = "text" | "key" | "string" | "number" | "keyword" | "punctuation";
	export interface Matches {
	    rows: number[];
	    more: boolean;
	}
	export interface Token {
	    kind: TokenKind;
	    text: string;
	}
	export interface Row {
	    index: number;
	    line: number;
	    depth: number;
	    tokens: Token[];
	    foldable: boolean;
	    hidden: number;
	    closing: string;
	}
	export interface Page {
	    total: number;
	    json: boolean;
	    rows: Row[];
	    fixed?: boolean;
	}
	

}

export namespace eval {
	
	export interface Call {
	    tool: string;
	    args: string;
	    outcome: string;
	    callId?: number;
	}
	export interface Cell {
	    expected: string;
	    taken: string;
	    count: number;
	}
	export interface Change {
	    tool?: string;
	    what: string;
	    before?: string;
	    after?: string;
	}
	export interface Score {
	    held: number;
	    ran: number;
	    rate: number;
	    low: number;
	    high: number;
	}
	export interface Shift {
	    id: string;
	    prompt: string;
	    before: Score;
	    after: Score;
	    changes?: Change[];
	}
	export interface Comparison {
	    worse: Shift[];
	    better: Shift[];
	    same: number;
	    unmatched: number;
	    changes: Change[];
	}
	export interface Goal {
	    trials: number;
	    needed: number;
	}
	export interface Trial {
	    held: boolean;
	    problems?: string[];
	    replayed: boolean;
	    end: string;
	    turns: number;
	    tokens: number;
	    text: string;
	    calls: Call[];
	}
	export interface Report {
	    prompt: string;
	    system?: string;
	    shown: string;
	    model: string;
	    writtenBy?: string;
	    expected?: string;
	    goal: Goal;
	    score: Score;
	    settled: boolean;
	    tokens: number;
	    calls: number;
	    trials: Trial[];
	    stale?: Change[];
	    unrecorded?: boolean;
	}
	
	
	export interface Tool {
	    name: string;
	    description: string;
	    schema: string;
	}
	export interface Shown {
	    instructions?: string;
	    tools: Tool[];
	}
	export interface Summary {
	    score: Score;
	    replayed: number;
	    tokens: number;
	    calls: number;
	    matrix: Cell[];
	}
	

}

export namespace events {
	
	export type Topic = "servers" | "calls" | "frames" | "auth" | "flows" | "runs" | "questions" | "load" | "project" | "fuzz" | "models" | "chats";
	export interface Event {
	    topic: Topic;
	    callId: number;
	}
	export interface Batch {
	    seq: number;
	    events: Event[];
	}

}

export namespace flow {
	
	export type Action = "tool" | "resource" | "prompt" | "method" | "ask";
	export type State = "pending" | "running" | "passed" | "failed" | "skipped" | "outdated" | "cancelled";
	export interface Check {
	    label: string;
	    operand: string;
	    expression: string;
	}
	export interface Checks {
	    path: string;
	    capture: boolean;
	    offers: Check[];
	}
	export interface Edge {
	    from: string;
	    variable: string;
	    to: string;
	    argument: string;
	}
	export interface Problem {
	    line: number;
	    message: string;
	}
	export interface StepReport {
	    id: string;
	    line: number;
	    state: State;
	    ms: number;
	    callIds: number[];
	    problems: Problem[];
	    failure?: wire.Failure;
	    stderr?: string[];
	    output?: string;
	    evals?: eval.Report[];
	    cases?: StepReport[];
	}

}

export namespace flowedit {
	
	export type Op = "add" | "addCall" | "addTemplate" | "addEval" | "addDrafts" | "expectCall" | "remove" | "move" | "set" | "adjust" | "rename" | "expect" | "capture" | "wire" | "unwire" | "place" | "tidy";
	export interface Draft {
	    tool: string;
	    prompt: string;
	}
	export interface ModelCall {
	    place: number;
	    tool: string;
	    arguments: string;
	    callId?: number;
	    isApproved?: boolean;
	}
	export interface Eval {
	    server: string;
	    prompt: string;
	    system?: string;
	    tools?: string[];
	    calls?: ModelCall[];
	    drafts?: Draft[];
	}
	export interface Edit {
	    op: Op;
	    step?: string;
	    case?: string;
	    to?: string;
	    key?: string;
	    value?: string;
	    expression?: string;
	    x?: number;
	    y?: number;
	    request?: pool.Request;
	    callId?: number;
	    eval?: Eval;
	    call?: ModelCall;
	}
	
	
	export interface TypedStep {
	    key: number;
	    id: string;
	    peer: string;
	    name: string;
	}
	export interface Unwritten {
	    id: string;
	    step: TypedStep;
	    field: string;
	    text: string;
	    base?: string;
	}

}

export namespace flowrun {
	
	export interface Asking {
	    model: string;
	    record: boolean;
	    recordAll: boolean;
	}
	export interface Met {
	    Connection: number;
	    Tools?: registry.List;
	}
	export interface Report {
	    path: string;
	    state: flow.State;
	    ms: number;
	    problems: flow.Problem[];
	    steps: flow.StepReport[];
	    reason?: string;
	    evals?: eval.Summary;
	    recorded?: eval.Comparison;
	    shown?: Record<string, eval.Shown>;
	}
	export interface Tool {
	    server: string;
	    name: string;
	}

}

export namespace fuzzrun {
	
	export type Standing = "present" | "gone" | "retrying" | "untried";

}

export namespace gjson {
	
	export interface Result {
	    Type: number;
	    Raw: string;
	    Str: string;
	    Num: number;
	    Index: number;
	    Indexes: number[];
	}

}

export namespace health {
	
	export type Basis = "live" | "lastConnection" | "snapshot" | "incomplete" | "unknown";
	export type Step = "problems" | "hosts" | "bugs" | "findBugs" | "tests" | "runFolder" | "writeTest" | "cost" | "playground";
	export type Tone = "plain" | "good" | "warning" | "bad";
	export interface Aspect {
	    tone: Tone;
	    figure: string;
	    detail: string;
	    count: number;
	    step: Step;
	    invite: string;
	    isNext: boolean;
	}
	export interface Report {
	    basis: Basis;
	    firstTool: string;
	    problems: Aspect;
	    hosts: Aspect;
	    bugs: Aspect;
	    tests: Aspect;
	    cost: Aspect;
	    model: Aspect;
	}

}

export namespace history {
	
	export interface Replay {
	    request: pool.Request;
	    destructive: string;
	    unlisted: string;
	    reachable: boolean;
	    inherited: boolean;
	    ofLoad: boolean;
	    caveat: string;
	}

}

export namespace hosts {
	
	export interface Snippet {
	    text: string;
	    notes: string[];
	}

}

export namespace icons {
	
	export interface Refusal {
	    reason: string;
	    count: number;
	    example: string;
	}
	export interface Report {
	    origin: string;
	    loadable: number;
	    refusals: Refusal[];
	}

}

export namespace inspect {
	
	export interface ToolCost {
	    name: string;
	    tokens: number;
	    description: number;
	    schema: number;
	}
	export interface Cost {
	    tokenizer: string;
	    total: number;
	    tools: ToolCost[];
	    appOnly?: number;
	}

}

export namespace load {
	
	export interface Bin {
	    fromMs: number;
	    toMs: number;
	    count: number;
	}
	export interface Cause {
	    outcome: wire.Outcome;
	    code?: number;
	    message: string;
	    count: number;
	    merged?: boolean;
	}
	export interface Latency {
	    min: number;
	    mean: number;
	    p50: number;
	    p90: number;
	    p99: number;
	    max: number;
	}
	export interface Moment {
	    atMs: number;
	    calls: number;
	    failed: number;
	    p50: number;
	    p99: number;
	}
	export interface Plan {
	    calls: number;
	    concurrency: number;
	}
	export interface Plot {
	    histogram: Bin[];
	    timeline: Moment[];
	}
	export interface Summary {
	    planned: number;
	    concurrency: number;
	    calls: number;
	    failed: number;
	    durationMs: number;
	    throughput: number;
	    latencyMs: Latency;
	    errors: Cause[];
	    questions: number;
	}
	export interface Report {
	    load: Summary;
	    plot: Plot;
	}

}

export namespace marks {
	
	export interface HiddenValue {
	    tag: string;
	    name: string;
	    mask: string;
	    kept: boolean;
	}

}

export namespace model {
	
	export type API = "openai" | "anthropic" | "gemini";
	export type Ending = "finished" | "callsTools" | "stopSequence" | "cutOff" | "refused";
	export interface Exchange {
	    url: string;
	    request: string;
	    status: number;
	    response: string;
	}
	export interface ToolCall {
	    id: string;
	    name: string;
	    arguments: string;
	}
	export interface Usage {
	    input: number;
	    output: number;
	    isEstimated?: boolean;
	}

}

export namespace models {
	
	export interface Model {
	    name: string;
	    api: model.API;
	    url: string;
	    id: string;
	    key: string;
	}
	export interface Edit {
	    previousName: string;
	    model: Model;
	}

}

export namespace oauth {
	
	export type State = "signedOut" | "signingIn" | "signedIn" | "expired";
	export interface Step {
	    at: number;
	    title: string;
	    ok: boolean;
	    detail: string;
	    exchange: string;
	}
	export interface Status {
	    state: State;
	    challenged: boolean;
	    issuer: string;
	    resource: string;
	    clientId: string;
	    hasToken: boolean;
	    scopes: string[];
	    expiresAt: number;
	    refreshable: boolean;
	    dpop: boolean;
	    claims: string;
	    idClaims: string;
	    url: string;
	    redirectUri: string;
	    failure?: wire.Failure;
	    needsClient: boolean;
	    takesClientUrl: boolean;
	    steps: Step[];
	}

}

export namespace platform {
	
	export interface Link {
	    before: string;
	    domain: string;
	    after: string;
	    warning: string;
	    openable: boolean;
	}

}

export namespace playground {
	
	export type Verdict = "deny" | "once" | "chat";
	export interface Approval {
	    id: number;
	    entryId: number;
	    call: converse.Call;
	    destructive: boolean;
	}
	export interface Busy {
	    id: number;
	    asks: boolean;
	    callIds: number[];
	}
	export interface ChosenServer {
	    server: string;
	    without: string[];
	}
	export interface Description {
	    server: string;
	    tool: string;
	    text: string;
	}
	export interface LiveSide {
	    text: string;
	    reasoning: string;
	    waiting: string;
	    approval?: Approval;
	    callId: number;
	}
	export interface Live {
	    version: number;
	    stored: number;
	    running: boolean;
	    sides: LiveSide[];
	    problem?: string;
	}
	
	export interface Side {
	    model: string;
	    descriptions: Description[];
	}
	export interface Setup {
	    servers: ChosenServer[];
	    sides: Side[];
	    system: string;
	    limits: converse.Limits;
	}
	export interface Prompt {
	    chatId: number;
	    setup: Setup;
	    text: string;
	    again: boolean;
	}
	

}

export namespace pool {
	
	export type Action = "accept" | "decline" | "cancel";
	export type QuestionKind = "form" | "sampling" | "url";
	export interface ToolUse {
	    name: string;
	    input: string;
	}
	export interface Answer {
	    action: Action;
	    content: string;
	    text: string;
	    toolUses?: ToolUse[];
	    model?: string;
	    stopReason?: string;
	    result?: string;
	}
	export interface Completion {
	    server: string;
	    kind: registry.Kind;
	    name: string;
	    argument: string;
	    value: string;
	    arguments: string;
	}
	export interface Request {
	    server: string;
	    method: string;
	    name: string;
	    arguments: string;
	    meta?: string;
	    asTask?: boolean;
	    automatic?: boolean;
	    unconfirmed?: boolean;
	}
	export interface Result {
	    ID: number;
	    Server: string;
	    Environment: string;
	    Source: wire.Source;
	    Method: string;
	    Name: string;
	    Arguments: string;
	    Meta: string;
	    AsTask: boolean;
	    Pinned: boolean;
	    Outcome: wire.Outcome;
	    // Go type: time
	    StartedAt: any;
	    Duration: number;
	    Size: number;
	    Failure?: wire.Failure;
	    Flaws: wire.Flaw[];
	    Declined: boolean;
	    HasLoadReport: boolean;
	    ArgumentsUnknown: boolean;
	    Progress?: wire.Progress;
	    Task?: wire.Task;
	    Reply?: wire.Reply;
	    Unanswered: any;
	}
	export interface Revocation {
	    message: string;
	    failed: boolean;
	}
	export interface Subscription {
	    uri: string;
	    updates: number;
	    live: boolean;
	}

}

export namespace registry {
	
	export type Kind = "tool" | "resource" | "template" | "prompt" | "skill";
	export interface SkillFile {
	    URI: string;
	    Path: string;
	    Digest: string;
	    Size: number;
	}
	export interface Manifest {
	    Frontmatter: gjson.Result;
	    Files: SkillFile[];
	    Dynamic: boolean;
	}
	export interface Header {
	    Name: string;
	    Path: string[];
	}
	export interface Definition {
	    Kind: Kind;
	    Name: string;
	    Label: string;
	    Description: string;
	    ReadOnly: boolean;
	    Destructive: boolean;
	    Hints: string[];
	    Problems: string[];
	    Malformed: string[];
	    InputSchema: string;
	    TaskSupport: string;
	    Headers: Header[];
	    BadHeader: string;
	    Rejected: boolean;
	    OutputSchema: string;
	    Manifest?: Manifest;
	    Raw: string;
	}
	
	export interface List {
	    Kind: Kind;
	    Definitions: Definition[];
	    Warnings: string[];
	    Partial: boolean;
	}
	

}

export namespace rerun {
	
	export type Phase = "" | "waiting" | "building" | "restarting";
	export interface State {
	    server: string;
	    version: string;
	    settings: config.Watch;
	    phase: Phase;
	    changed: string[];
	    closed: string;
	    missing: string[];
	    output: string[];
	    held: string[];
	    disconnected: boolean;
	    restarts: number;
	    failure?: wire.Failure;
	    startFailure?: wire.Failure;
	}

}

export namespace roster {
	
	export interface Choice {
	    index: number;
	    replace: boolean;
	}
	export interface Edit {
	    previousName: string;
	    server: config.Server;
	    keepForRun: boolean;
	    revision?: string;
	}
	export interface Gap {
	    input: config.Input;
	    secret: boolean;
	    sharedWith: string[];
	}
	export interface Link {
	    connected: boolean;
	    process: boolean;
	}
	export interface Membership {
	    name: string;
	    environment: string;
	    others: string[];
	    file: string;
	    line: number;
	    rival: string;
	}
	export interface Paste {
	    server?: config.Server;
	    names: string[];
	}
	export interface Prerequisites {
	    definition: config.Server;
	    revision: string;
	    unapproved: boolean;
	    target: string;
	    reads: string[];
	    gaps: Gap[];
	}
	export interface Removed {
	    notice: string;
	    signedOut: boolean;
	    failed: boolean;
	    removal: string;
	}
	export interface Restored {
	    name: string;
	    notice: string;
	}

}

export namespace scaffold {
	
	export interface Draft {
	    path: string;
	    text: string;
	    notes: string[];
	    own: string[];
	}
	export interface Failure {
	    server: string;
	    failure?: wire.Failure;
	}
	export interface Filled {
	    written: string[];
	    failures: Failure[];
	    notes: string[];
	}

}

export namespace schema {
	
	export type Encoding = "base64" | "base64url";
	export type Kind = "any" | "null" | "boolean" | "integer" | "number" | "string" | "enum" | "array" | "object" | "union";
	export interface Field {
	    name: string;
	    node: number;
	    required?: boolean;
	}
	export interface Option {
	    value: string;
	    title?: string;
	}
	export interface Node {
	    kind: Kind;
	    nullable?: boolean;
	    name?: string;
	    title?: string;
	    description?: string;
	    format?: string;
	    mediaType?: string;
	    encoding?: Encoding;
	    long?: boolean;
	    default?: string;
	    secret?: boolean;
	    deprecated?: boolean;
	    note?: string;
	    options?: Option[];
	    fields?: Field[];
	    prefix?: number[];
	    rest?: number;
	    variants?: number[];
	}
	
	export interface Port {
	    name: string;
	    type: string;
	    required: boolean;
	}
	export interface Problem {
	    pointer: string;
	    message: string;
	}
	export interface Shape {
	    nodes: Node[];
	}

}

export namespace secret {
	
	export interface Secret {
	    Label: string;
	    Value: string;
	}

}

export namespace servers {
	
	export type ConsentKind = "runsServer" | "callsSaved" | "readsVariables";
	export type Standing = "new" | "saved" | "conflict" | "skipped";
	export interface Consent {
	    kind: ConsentKind;
	    name: string;
	    file: string;
	    environments: string[];
	    definition: config.Server;
	    target: string;
	    reads: string[];
	    rival: string;
	    key: string;
	}
	export interface ImportSource {
	    text: string;
	    path: string;
	}

}

export namespace session {
	
	export type Status = "disconnected" | "connecting" | "connected" | "failed";

}

export namespace store {
	
	export type Mark = "auto" | "secret" | "plain";
	export interface Filter {
	    server: string;
	    environment?: string;
	    method: string;
	    name: string;
	    search?: string;
	    outcome?: string;
	    source?: string;
	    since?: number;
	    until?: number;
	    pinned?: boolean;
	    before: number;
	    limit: number;
	}
	export interface FrameFilter {
	    callId: number;
	    server: string;
	    kinds?: wire.Kind[];
	    search?: string;
	    id?: number;
	    before?: number;
	    at?: number;
	    from: number;
	    count: number;
	}
	export interface Pruning {
	    server: string;
	    until: number;
	    pinned: boolean;
	}

}

export namespace testrun {
	
	export interface Chosen {
	    checks: string[];
	    snapshots: string[];
	    fuzzed: string[];
	    flows: string[];
	}
	export interface UntestedTool {
	    server: string;
	    label: string;
	    name: string;
	}
	export interface Coverage {
	    covered: number;
	    total: number;
	    untested: UntestedTool[];
	    unknown: string[];
	}

}

export namespace tokens {
	
	export interface Estimate {
	    tokens: number;
	    uncounted: number;
	}

}

export namespace viewer {
	
	export interface Source {
	    callId?: number;
	    frameId?: number;
	    questionId?: number;
	    server?: string;
	    kind?: registry.Kind;
	    name?: string;
	    list?: registry.Kind;
	    generated?: string;
	    revision?: string;
	    path?: string;
	    base64?: boolean;
	    isText?: boolean;
	    filter?: string;
	    columns?: number;
	}

}

export namespace wire {
	
	export type BlockKind = "text" | "image" | "audio" | "resource" | "link" | "unknown" | "json";
	export type Code = "invalid" | "notFound" | "needsPassphrase" | "notInProject" | "begun" | "unsent" | "declined";
	export type Direction = "in" | "out" | "";
	export type FaultKind = "stdout-noise" | "malformed-frame" | "wrong-reply-id" | "unknown-revision" | "cursor-loop" | "undeclared-capability" | "unserved-capability" | "invalid-message" | "transport-rule" | "ignored-advice";
	export type Kind = "request" | "notification" | "result" | "error" | "stderr" | "stray" | "http" | "note" | "warning";
	export type Outcome = "queued" | "running" | "ok" | "toolError" | "rpcError" | "failed" | "cancelled" | "interrupted";
	export type Source = "window" | "cli" | "flow" | "load" | "fuzz" | "model" | "app" | "tap" | "recording";
	export type Stage = "secrets" | "settings" | "command" | "build" | "start" | "dns" | "connect" | "tls" | "http" | "auth" | "handshake" | "discovery" | "call" | "model";
	export interface Failure {
	    stage: Stage;
	    code?: Code;
	    message: string;
	    target: string;
	    evidence: string;
	    hint: string;
	}
	export interface Fault {
	    Kind: FaultKind;
	    Method: string;
	}
	export interface Flaw {
	    rule: FaultKind;
	    message: string;
	}
	export interface Frame {
	    ID: number;
	    CallID: number;
	    // Go type: time
	    At: any;
	    Direction: Direction;
	    Kind: Kind;
	    Method: string;
	    RPCID: string;
	    Latency: number;
	    Body: string;
	    Fault: Fault;
	    Unfinished: boolean;
	    Cut: boolean;
	}
	export interface Progress {
	    progress: number;
	    total: number;
	    message: string;
	}
	export interface Reply {
	    Frame?: Frame;
	    Path: string;
	    Value: gjson.Result;
	    IsError: boolean;
	}
	export interface Task {
	    id: string;
	    status: string;
	    message: string;
	}

}

export namespace workspace {
	
	export interface State {
	    path: string;
	    name: string;
	    environments: string[];
	    environment: string;
	    needsPick: boolean;
	    problems: flow.Problem[];
	    notes: flow.Problem[];
	}

}

