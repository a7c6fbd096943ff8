import { TriangleAlert } from "lucide-react";
import { useState } from "react";
import type { FuzzScope, FuzzTool, ServerView } from "@/api";
import { choose, isLeftOut, useChoices } from "@/state/fuzz";
import { useLossOnClosing } from "@/state/servers";
import { Badge, Checkbox, cx, Fact, formatCount, Gradual, Input, repeatable, Visible } from "@/ui";

interface ScopeProps {
  view: ServerView;
  scope: FuzzScope;
  /** A run is under way, and has its choices. */
  isLocked: boolean;
}

/** What a run calls and what it leaves out, and its seed and bounds. */
export function Scope({ view, scope, isLocked }: ScopeProps) {
  const choices = useChoices(view);
  // A tick stays in sight while the tools are not listed, since it still counts.
  const barred = (scope.tools.length > 0 ? scope.tools : choices.allowed).filter(
    (tool) => tool.needsAllowing,
  );
  const allowed = barred.filter((tool) => !isLeftOut(tool, choices));
  const allow = (tool: FuzzTool, isAllowed: boolean) => {
    const others = choices.allowed.filter(({ name }) => name !== tool.name);
    choose(view, { allowed: isAllowed ? [...others, tool] : others });
  };
  const field = (name: "seed" | "calls" | "seconds", label: string, fallback: number) => (
    <Input
      aria-label={label}
      inputMode="numeric"
      maxLength={9}
      className={cx("mono h-6!", name === "seconds" ? "w-12!" : "w-18!")}
      disabled={isLocked}
      placeholder={String(fallback)}
      value={choices[name]}
      onChange={(text) => choose(view, { [name]: text.replace(name === "seed" ? /\D/g : /^0+|\D/g, "") })}
    />
  );
  return (
    <section aria-label="Scope" className="shrink-0 border-b bg-panel px-4 py-2.5">
      <dl className="grid grid-cols-[4rem_minmax(0,1fr)] items-baseline gap-x-3 gap-y-1.5 text-muted">
        <Fact label="Called">
          <Called view={view} tools={scope.tools} allowed={allowed} />
        </Fact>
        {barred.length > 0 && (
          <Fact label="Left out">
            {allowed.length > 0 ? (
              <p className="text-warn">
                The ones not ticked. A ticked tool really runs, hundreds of times: use data that you can lose.
              </p>
            ) : (
              <p>
                {formatCount(barred.length, "tool")} not marked read-only. Tick one to have it called, for
                real.
              </p>
            )}
            <div className="grid max-h-26 grid-cols-[repeat(auto-fill,minmax(13rem,1fr))] content-start gap-x-4 overflow-y-auto pt-0.5">
              <Gradual>
                {barred.map((tool) => (
                  <Checkbox
                    key={tool.name}
                    className="max-w-full"
                    checked={allowed.includes(tool)}
                    disabled={isLocked}
                    onChange={(isAllowed) => allow(tool, isAllowed)}
                    label={
                      <>
                        <Visible className="mono truncate text-ink" text={tool.name} />
                        {tool.destructive && (
                          <Badge tone="danger" icon={TriangleAlert}>
                            destructive
                          </Badge>
                        )}
                      </>
                    }
                  />
                ))}
              </Gradual>
            </div>
          </Fact>
        )}
        <Fact label="Seed">
          <div className="flex flex-wrap items-baseline gap-x-2 gap-y-1">
            {field("seed", "Seed", 0)}
            <span className="ml-3 text-faint">At most</span>
            {field("calls", "Most calls", scope.defaultCalls)} calls and
            {field("seconds", "Most seconds", scope.defaultSeconds)} seconds
          </div>
        </Fact>
        <Fact label="Server">
          <Restarts view={view} isLocked={isLocked} />
        </Fact>
      </dl>
    </section>
  );
}

function Called({ view, tools, allowed }: { view: ServerView; tools: FuzzTool[]; allowed: FuzzTool[] }) {
  const [isOpen, setOpen] = useState(false);
  const readers = tools.filter((tool) => !tool.needsAllowing);
  if (tools.length === 0 && view.status !== "connected")
    return "The tools that it marks read-only, and its resources and prompts. They are listed once it connects.";
  return (
    <>
      {formatCount(readers.length, "tool")} marked read-only,
      {allowed.length > 0 && ` ${allowed.length} that you allow,`} and any resources and prompts.{" "}
      {readers.length > 0 && (
        <button
          type="button"
          {...repeatable}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
          className="rounded text-accent hover:underline"
        >
          {isOpen ? "Hide the names" : "Show the names"}
        </button>
      )}
      {isOpen && (
        <Visible
          as="p"
          className="mono max-h-26 select-text overflow-y-auto pt-1 text-ink"
          text={[...readers, ...allowed].map(({ name }) => name).join(", ")}
        />
      )}
    </>
  );
}

function Restarts({ view, isLocked }: Pick<ScopeProps, "view" | "isLocked">) {
  const loss = useLossOnClosing(view.name);
  return (
    <>
      {view.definition.transport === "stdio"
        ? "It will be restarted, and lose what it holds in memory."
        : "Its session will be restarted. If it crashes, whatever runs it has to start it again."}
      {loss && !isLocked && <span className="text-warn"> That {loss}.</span>}
    </>
  );
}
