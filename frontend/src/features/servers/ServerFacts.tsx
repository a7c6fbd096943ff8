import { ShieldOff } from "lucide-react";
import { useState } from "react";
import type { Membership, ServerView } from "@/api";
import { actions } from "@/state/actions";
import { copyDocs, saveDocs } from "@/state/describe";
import { copyPath } from "@/state/project";
import { Badge, cx, Fact, Visible } from "@/ui";
import { transportNames } from "./definition";
import { IconFacts } from "./IconFacts";
import { Ping } from "./Ping";

const link = "rounded text-accent hover:underline";

/** Where a server is, and what it says about itself. */
export function ServerFacts({ view }: { view: ServerView }) {
  const { definition, target, info, project } = view;
  // In a short window the tools matter more than the facts after the first.
  const [isWhole, setIsWhole] = useState(false);
  return (
    <div className="flex items-start gap-3">
      <dl
        className={cx(
          "grid min-w-0 flex-1 grid-cols-[96px_minmax(0,1fr)] gap-y-1.5",
          !isWhole && "short:*:nth-[n+3]:hidden",
        )}
      >
        <Fact label={definition.transport === "stdio" ? "Command" : "URL"}>
          <span className="mono">{target}</span>
          {definition.tls.skipVerify && (
            <Badge tone="warn" icon={ShieldOff} className="ml-2 align-middle">
              Certificate not verified
            </Badge>
          )}
        </Fact>
        {project && <Origin project={project} />}
        {info && (
          <>
            <Fact label="Server">
              <Visible text={info.title || info.name} />{" "}
              <Visible className="text-faint" text={info.version} />
            </Fact>
            <Fact label="Protocol">
              {info.protocol}
              {definition.protocol && " (pinned)"} <span className="text-faint">over</span>{" "}
              {transportNames[info.transport]}
              {definition.as && `, as ${definition.as}`}
              {info.transport !== definition.transport && (
                <span className="text-faint">, after {transportNames[definition.transport]} was refused</span>
              )}
              <Ping server={view.name} revision={info.protocol} />
            </Fact>
            <Fact label="Capabilities">
              <span className="flex min-h-5 flex-wrap items-center gap-1">
                {info.capabilities.length === 0 && <span className="text-faint">None declared</span>}
                {info.capabilities.map((capability) => (
                  <Badge key={capability}>{capability}</Badge>
                ))}
              </span>
            </Fact>
            {info.instructions && (
              <Fact label="Instructions">
                <Instructions text={info.instructions.trim()} />
              </Fact>
            )}
          </>
        )}
        {view.status === "connected" && (
          <Fact label="Docs">
            <span className="flex flex-wrap gap-x-3">
              <span className="text-muted">Markdown for its users, with install snippets</span>
              <button
                type="button"
                aria-label={actions.copyDocs.title}
                onClick={() => copyDocs(view.name)}
                className={link}
              >
                Copy
              </button>
              <button
                type="button"
                aria-label={actions.saveDocs.title}
                onClick={() => saveDocs(view.name)}
                className={link}
              >
                Save
              </button>
            </span>
          </Fact>
        )}
        <IconFacts view={view} />
      </dl>
      {(info || project) && (
        <button
          type="button"
          aria-expanded={isWhole}
          onClick={() => setIsWhole(!isWhole)}
          className={cx(link, "hidden shrink-0 text-sm leading-5 short:block")}
        >
          {isWhole ? "Fewer details" : "More details"}
        </button>
      )}
    </div>
  );
}

/** A project's server is changed in its file, and not in a form. */
function Origin({ project: { name, environment, file, line, rival } }: { project: Membership }) {
  return (
    <>
      {environment && <Fact label="Environment">{environment}</Fact>}
      <Fact label="Defined in">
        <span className="flex flex-wrap gap-x-3">
          <span title={file}>
            <span className="mono">patchbay.yaml</span>
            <span className="text-muted">, line {line}. Edit that, or the config that it names.</span>
          </span>
          <button type="button" onClick={() => copyPath(file)} className={link}>
            Copy the path
          </button>
        </span>
      </Fact>
      {rival && (
        <Fact label="Same name">
          <span className="text-warn">
            {name} is also {rival}.
          </span>{" "}
          <span className="text-muted">Each has its own settings, history and drafts.</span>
        </Fact>
      )}
    </>
  );
}

function Instructions({ text }: { text: string }) {
  const [whole, setWhole] = useState(false);
  const long = text.length > 280 || text.split("\n").length > 3;
  return (
    <>
      <Visible
        as="p"
        className={cx("max-w-2xl text-muted", long && !whole ? "line-clamp-2" : "whitespace-pre-wrap")}
        text={text}
      />
      {long && (
        <button
          type="button"
          aria-expanded={whole}
          onClick={() => setWhole(!whole)}
          className={cx(link, "text-sm")}
        >
          {whole ? "Show less" : "Show all"}
        </button>
      )}
    </>
  );
}
