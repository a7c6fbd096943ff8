import type { ContractChanges } from "@/api";
import { formatNumber, Gradual } from "@/ui";
import { ChangeRow } from "./ChangeRow";
import { countOf } from "./useChanges";

/** Changes in one list, the breaking ones first and marked. */
export function ChangeList({ server, changes }: { server: string; changes: ContractChanges }) {
  const { rows } = changes;
  const unlisted = countOf(changes) - rows.length;
  return (
    <ul className="-mt-px">
      <Gradual as="li">
        {rows.map((row, at) => (
          <ChangeRow
            // biome-ignore lint/suspicious/noArrayIndexKey: rows hold no state, and two can be alike.
            key={at}
            server={server}
            change={row}
            continues={rows[at - 1]?.name === row.name && rows[at - 1]?.kind === row.kind}
            marksBreaking
          />
        ))}
      </Gradual>
      {unlisted > 0 && (
        <li className="border-t px-4 py-2 text-faint text-sm">And {formatNumber(unlisted)} more.</li>
      )}
    </ul>
  );
}
