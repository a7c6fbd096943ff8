import { CircleDashed } from "lucide-react";
import type { Tests } from "@/api";
import { openTab, toolPlace } from "@/state/tabs";
import { formatCount, formatNumber, Gradual, Visible } from "@/ui";
import { Group } from "./rows";

/** How many of the project's tools a flow calls, and which are left. */
export function Coverage({
  coverage: { covered, total, untested, unknown },
}: {
  coverage: Tests["coverage"];
}) {
  const share = total > 0 && (
    <>
      <span aria-hidden className="h-1 w-20 overflow-hidden rounded-full bg-line-strong">
        <span className="block h-full bg-accent" style={{ width: `${(100 * covered) / total}%` }} />
      </span>
      <span className="font-normal text-faint text-sm">
        {formatNumber(covered)} of {formatCount(total, "tool")}
      </span>
    </>
  );
  return (
    <Group title="Coverage" aside={share}>
      {total > 0 && untested.length === 0 && (
        <li className="px-2 py-1 text-faint">A flow calls every tool.</li>
      )}
      {total === 0 && unknown.length === 0 && (
        <li className="px-2 py-1 text-faint">The project has no tools.</li>
      )}
      {unknown.length > 0 && (
        <li className="px-2 py-1 text-faint wrap-anywhere">
          The tools of {unknown.join(", ")} are not known until they are listed, or in a snapshot.
        </li>
      )}
      <Gradual as="li">
        {untested.map(({ server, label, name }) => (
          <li key={`${label} ${name}`}>
            <button
              type="button"
              title="Open the tool"
              onClick={() => openTab(toolPlace(label, name), { focus: true })}
              className="flex h-7 w-full items-center gap-2 rounded-md px-2 text-left hover:bg-hover"
            >
              <CircleDashed size={14} aria-hidden className="shrink-0 p-px text-faint" />
              <Visible className="mono truncate" text={name} />
              <span className="truncate text-faint text-sm">Untested, on {server}</span>
            </button>
          </li>
        ))}
      </Gradual>
    </Group>
  );
}
