import type { FlowEdit, NameInProject } from "@/api";
import type { Saving } from "@/state/saved";
import { Visible } from "@/ui";

const aboutCall = ({ place, tool }: NonNullable<FlowEdit["call"]>, key?: string) =>
  `${tool} as call ${place + 1}${key ? `, with this ${key}` : ""}`;

/** What is about to be written. */
export function StepList({ saving: { steps, check }, names }: { saving: Saving; names: NameInProject[] }) {
  const written = (server: string) => names.find(({ label }) => label === server)?.name || server;
  return (
    <ol aria-label="Steps" className="rounded-md border bg-panel px-2">
      {steps.map(({ edit, request }, at) => (
        <li key={edit.callId ?? 0} className="flex h-6.5 items-center gap-2">
          {steps.length > 1 && <span className="min-w-3 text-faint text-xs tabular-nums">{at + 1}</span>}
          <Visible
            title={request.name}
            className="mono min-w-0 flex-1 truncate"
            text={request.name || request.method}
          />
          <span className="max-w-2/5 truncate text-faint text-sm">{written(request.server)}</span>
        </li>
      ))}
      {check && (
        <li className="flex items-baseline gap-2 border-t py-1">
          <span className="text-faint text-sm capitalize">{check.call ? "expect" : check.op}</span>
          <Visible
            className="mono line-clamp-3 wrap-anywhere"
            text={check.call ? aboutCall(check.call, check.key) : check.expression}
          />
        </li>
      )}
    </ol>
  );
}
