import { CircleAlert, Layers, Play, Search } from "lucide-react";
import type { Tests } from "@/api";
import { actions, buttonProps, useAction } from "@/state/actions";
import { useProject } from "@/state/project";
import { cancelTests, type RunAsTyped, runTests, useChosenTests, useTests } from "@/state/tests";
import { Badge, cx, EmptyState, formatNumber, Gradual, Input } from "@/ui";
import { RunButton } from "@/widgets/run-button";
import { Coverage } from "./Coverage";
import { FlowRows } from "./FlowRows";
import { useFilter } from "./filter";
import { Group, IsRunning } from "./rows";
import { type ChangeSlot, ServerRows } from "./ServerRows";

/** All that `patchbay test` runs, and how it last went. */
export function TestsPane({ asTyped, changes }: { asTyped: RunAsTyped; changes: ChangeSlot }) {
  const project = useProject();
  const { data: tests, error } = useTests();
  const filter = useFilter();
  const { data: chosen, error: unmatched } = useChosenTests(filter.trim());
  const pending = tests?.state === "running";
  const ready = tests !== undefined && !unmatched;
  useAction("run", () => runTests(filter.trim(), asTyped), ready && !pending);
  useAction("cancel", () => cancelTests(tests?.flows.map(({ path }) => path) ?? []), pending);
  if (!project)
    return <EmptyState keys={actions.openProject.keys}>Open a project to see its tests.</EmptyState>;

  const servers = (tests?.servers ?? []).map((server) => ({
    server,
    check: chosen?.checks.includes(server.name) ?? true,
    snapshot: chosen?.snapshots.includes(server.name) ?? true,
    fuzz: chosen?.fuzzed.includes(server.name) ?? true,
  }));
  const flows = tests?.flows.filter(({ path }) => chosen?.flows.includes(path) ?? true) ?? [];
  const problem = error ?? unmatched;
  return (
    <section aria-label="Tests" className="flex min-h-0 flex-1 flex-col">
      <header className="@container flex min-h-11 shrink-0 flex-wrap items-center gap-x-2 gap-y-1 border-b px-4 py-1.5">
        <h1 className="font-semibold text-lg">Tests</h1>
        {project.environment && (
          <Badge icon={Layers} className="@max-lg:hidden">
            {project.environment}
          </Badge>
        )}
        <p
          role="status"
          className="min-w-0 flex-1 truncate text-faint text-sm @max-2xl:order-last @max-2xl:basis-full @2xl:ml-1"
        >
          {tests && <Summary tests={tests} />}
        </p>
        <span className="relative ml-auto flex max-w-44 grow basis-20">
          <Search size={13} aria-hidden className="absolute top-[7px] left-2 text-faint" />
          <Input
            aria-label="Filter tests"
            placeholder="Filter"
            className="pl-7"
            value={filter}
            onChange={(text) => useFilter.setState(text, true)}
          />
        </span>
        <RunButton
          verb="Run"
          icon={Play}
          ready={ready}
          pending={pending}
          {...buttonProps(pending ? "cancel" : "run")}
        />
      </header>
      {problem && <EmptyState icon={error ? CircleAlert : Search}>{problem.message}</EmptyState>}
      {tests && !problem && (
        <IsRunning value={pending}>
          <div className="@container min-h-0 flex-1 overflow-y-auto px-2 pb-6 *:max-w-5xl">
            {servers.some(({ check, snapshot, fuzz }) => check || snapshot || fuzz) && (
              <Group title="Servers">
                {servers.map((shown) => (
                  <ServerRows key={shown.server.name} {...shown} changes={changes} />
                ))}
              </Group>
            )}
            {(flows.length > 0 || !chosen) && (
              <Group title="Flows">
                {flows.length === 0 && (
                  <li className="px-2 py-1 text-faint">
                    There are none yet. Run a tool, then choose Save as test.
                  </li>
                )}
                <Gradual as="li">
                  {flows.map((flow) => (
                    <FlowRows key={flow.path} flow={flow} />
                  ))}
                </Gradual>
              </Group>
            )}
            {!chosen && <Coverage coverage={tests.coverage} />}
          </div>
        </IsRunning>
      )}
    </section>
  );
}

const counted = [
  ["failed", "failed"],
  ["passed", "passed"],
  ["cancelled", "cancelled"],
  ["skipped", "skipped"],
  ["outdated", "outdated"],
  ["pending", "not run"],
] as const;

/** Counts the rows: each check, snapshot, run of the fuzzer and flow. */
function Summary({ tests: { state, servers, flows } }: { tests: Tests }) {
  const states = [
    ...servers.flatMap(({ check, snapshot, fuzz }) => (fuzz ? [check, snapshot, fuzz] : [check, snapshot])),
    ...flows,
  ].map((test) => test.state);
  if (state === "running") return "Running…";
  if (states.every((one) => one === "pending")) return "Not run yet";
  return counted
    .map(([id, word]) => ({ id, word, count: states.filter((one) => one === id).length }))
    .filter(({ count }) => count > 0)
    .map(({ id, word, count }, at) => (
      <span key={id}>
        {at > 0 && " · "}
        <span className={cx(id === "failed" && "font-medium text-danger")}>
          {formatNumber(count)} {word}
        </span>
      </span>
    ));
}
