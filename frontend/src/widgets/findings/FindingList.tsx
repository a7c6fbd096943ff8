import { Check, ChevronRight, History, LoaderCircle, PenLine, Workflow } from "lucide-react";
import { useState } from "react";
import type { FuzzFinding } from "@/api";
import { Badge, Button, cx, Fact, LevelIcon, repeatable, Verbatim, Visible } from "@/ui";

interface Actions {
  onShowCall: (finding: FuzzFinding) => void;
  onOpenForm: (finding: FuzzFinding) => void;
  onSave: (finding: FuzzFinding) => void;
}

interface FindingListProps extends Actions {
  findings: FuzzFinding[];
}

/** The keys of the open rows. They outlast a visit to a finding's call. */
const opened = new Set<string>();

/** The bugs that the fuzzer has found, each of which unfolds to its evidence. */
export function FindingList({ findings, ...actions }: FindingListProps) {
  return (
    <ul aria-label="Findings" className="@container">
      {findings.map((finding) => (
        <Row key={finding.key} finding={finding} {...actions} />
      ))}
    </ul>
  );
}

function StandingIcon({ finding: { standing, level } }: { finding: FuzzFinding }) {
  if (standing === "gone") return <Check size={14} aria-hidden className="shrink-0 text-ok" />;
  if (standing !== "retrying") return <LevelIcon level={level} />;
  return <LoaderCircle size={14} role="img" aria-label="To be retried" className="shrink-0 text-faint" />;
}

function Row({ finding, ...actions }: Actions & { finding: FuzzFinding }) {
  const { key, standing, rule, subject, message } = finding;
  const [isOpen, setOpen] = useState(opened.has(key));
  const toggle = () => {
    if (isOpen) opened.delete(key);
    else opened.add(key);
    setOpen(!isOpen);
  };
  const isGone = standing === "gone";
  return (
    <li className={cx("rounded-md", isOpen && "my-1 bg-panel ring-1 ring-line ring-inset")}>
      <button
        type="button"
        {...repeatable}
        aria-expanded={isOpen}
        onClick={toggle}
        className="flex h-7 w-full items-center gap-2 rounded-md px-2 text-left hover:bg-hover"
      >
        <StandingIcon finding={finding} />
        <Visible
          title={subject}
          className={cx("mono w-32 shrink-0 truncate @2xl:w-44", isGone && "text-faint")}
          text={subject}
        />
        <Visible
          className={cx("min-w-0 flex-1 truncate", isGone ? "text-faint" : "text-muted")}
          text={isOpen ? "" : message}
        />
        <span className="shrink-0 text-faint text-xs">{rule}</span>
        {isGone && <Badge tone="ok">Gone</Badge>}
        {standing === "untried" && <Badge>Not retried</Badge>}
        <ChevronRight size={13} aria-hidden className={cx("shrink-0 text-faint", isOpen && "rotate-90")} />
      </button>
      {isOpen && <Evidence finding={finding} {...actions} />}
    </li>
  );
}

function Evidence({ finding, onShowCall, onOpenForm, onSave }: Actions & { finding: FuzzFinding }) {
  const { kind, message, reason, fix, stderr, also, callId } = finding;
  return (
    <div className="flex flex-col gap-2.5 pt-0.5 pr-7 pb-3 pl-7.5">
      <Visible as="p" className="select-text font-medium wrap-anywhere" text={message} />
      <dl className="grid select-text grid-cols-[4.5rem_minmax(0,1fr)] items-baseline gap-x-3 gap-y-1.5 [&_pre]:max-h-40 [&_pre]:overflow-y-auto [&_pre]:bg-field [&_pre]:px-2 [&_pre]:py-1">
        {kind !== "resource" && (
          <Fact label="Arguments">
            <Verbatim text={finding.arguments} />
          </Fact>
        )}
        {also.length > 0 && (
          <Fact label="Also with">
            <Visible text={also.join("; ")} />
          </Fact>
        )}
        {stderr.length > 0 && (
          <Fact label="stderr">
            <Verbatim text={stderr.join("\n")} />
          </Fact>
        )}
        {reason && <Fact label="Why">{reason}</Fact>}
        {fix && <Fact label="Fix">{fix}</Fact>}
      </dl>
      <div className="flex flex-wrap gap-2 @md:pl-21">
        {callId > 0 && (
          <Button size="sm" icon={History} onClick={() => onShowCall(finding)}>
            Show the call
          </Button>
        )}
        <Button size="sm" icon={PenLine} onClick={() => onOpenForm(finding)}>
          {kind === "resource" ? "Open the resource" : "Open in the form"}
        </Button>
        <Button size="sm" icon={Workflow} onClick={() => onSave(finding)}>
          Save as a flow
        </Button>
      </div>
    </div>
  );
}
