import { ChevronRight, CircleCheck, CircleX, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Aspect, Health as Report, ServerView } from "@/api";
import { runAction } from "@/state/actions";
import { useHealth } from "@/state/health";
import { useProject } from "@/state/project";
import { openTab, toolPlace } from "@/state/tabs";
import { cx, toast, Visible } from "@/ui";

const titles = [
  ["problems", "Problems"],
  ["hosts", "Hosts"],
  ["bugs", "Bugs"],
  ["tests", "Tests"],
  ["cost", "Token cost"],
  ["model", "Model"],
] as const;

const marks = {
  good: { icon: CircleCheck, colour: "text-ok" },
  warning: { icon: TriangleAlert, colour: "text-warn" },
  bad: { icon: CircleX, colour: "text-danger" },
  plain: undefined,
};

const caveats: Partial<Record<Report["basis"], string>> = {
  lastConnection: "As of the last connection.",
  snapshot: "As of its snapshot.",
};

function take(step: Aspect["step"], server: string, firstTool: string) {
  if (step !== "writeTest") return runAction(step);
  if (!firstTool) return runAction("newFlow");
  openTab(toolPlace(server, firstTool), { focus: true });
  toast("Run a tool, then choose Save as test");
}

/** How a server is doing. Its cells have their size before their words, so that the tools below stay put. */
export function Health({ view }: { view: ServerView }) {
  const { health, isStale, error } = useHealth(view);
  const hasProject = useProject() !== undefined;
  // A failure takes their place, unless a bug that was found may be its cause.
  if (view.status === "failed" && !health?.bugs.count) return null;
  if (error) return <Visible as="p" className="border-b px-4 py-2 text-danger" text={error.message} />;
  const caveat = health && !isStale && caveats[health.basis];
  const makeProject = (
    <button
      type="button"
      title="A project keeps servers and tests in git, and runs them in CI"
      onClick={() => runAction("makeProject")}
      className="-mr-1 ml-auto flex shrink-0 items-center gap-0.5 rounded text-muted text-sm hover:text-accent"
    >
      Make a project
      <ChevronRight size={12} aria-hidden />
    </button>
  );
  return (
    <section aria-label="How it is doing" aria-busy={isStale} className="@container shrink-0 overflow-hidden">
      <ul className="-mr-px grid @3xl:grid-cols-3 @md:grid-cols-2">
        {titles.map(([id, title]) => (
          <Cell
            key={id}
            title={title}
            aspect={health?.[id]}
            isStale={isStale}
            onStep={(step) => take(step, view.name, health?.firstTool ?? "")}
          >
            {id === "tests" && !hasProject && makeProject}
          </Cell>
        ))}
      </ul>
      {caveat && <p className="border-b bg-panel px-4 py-1 text-faint text-sm">{caveat}</p>}
    </section>
  );
}

interface CellProps {
  title: string;
  aspect?: Aspect;
  isStale: boolean;
  onStep: (step: Aspect["step"]) => void;
  /** A second way on, beside the figure. */
  children: ReactNode;
}

function Cell({ title, aspect, isStale, onStep, children }: CellProps) {
  const mark = aspect && !isStale ? marks[aspect.tone] : undefined;
  const isNext = aspect?.isNext && !isStale;
  return (
    <li aria-label={title} className="min-w-0 border-r border-b px-4 py-2.5 short:py-1.5">
      <div className="flex h-5.5 items-center justify-between gap-2 text-sm">
        <h2 className="text-faint">{title}</h2>
        {aspect && (
          <button
            type="button"
            aria-current={isNext ? "step" : undefined}
            title={isNext ? "The next step" : undefined}
            onClick={() => onStep(aspect.step)}
            className={cx(
              "flex h-5.5 items-center gap-0.5 whitespace-nowrap rounded-md",
              isNext
                ? "-mr-1.5 bg-accent pr-1 pl-2 font-medium text-on-accent hover:bg-accent/90 focus-visible:outline-offset-1"
                : "-mr-1 text-muted hover:text-accent",
            )}
          >
            {aspect.invite}
            <ChevronRight size={12} aria-hidden />
          </button>
        )}
      </div>
      <div className="flex h-5 items-center gap-1.5">
        {mark && (
          <mark.icon size={14} role="img" aria-label={aspect?.tone} className={cx("shrink-0", mark.colour)} />
        )}
        <span className={cx("truncate font-semibold", isStale && "text-faint")}>{aspect?.figure ?? "…"}</span>
        {aspect && children}
      </div>
      <p title={aspect?.detail} className="h-4.5 truncate text-faint text-sm">
        {aspect?.detail}
      </p>
    </li>
  );
}
