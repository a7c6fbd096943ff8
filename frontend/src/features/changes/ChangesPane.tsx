import { Check, GitCompareArrows } from "lucide-react";
import { useState } from "react";
import { useServer } from "@/state/servers";
import { Badge, Button, EmptyState, formatDay, formatNumber, formatTime, Gradual, ViewBar } from "@/ui";
import { ChangeRow } from "./ChangeRow";
import { countOf, dismiss, useChanges } from "./useChanges";

const rowsAtOnce = 200;

const groups = [
  {
    id: "breaking",
    count: "breaking",
    title: "Breaking",
    tone: "danger",
    about: "Existing clients may fail",
  },
  {
    id: "description",
    count: "descriptions",
    title: "Descriptions",
    tone: "warn",
    about: "A model reads these",
  },
  {
    id: "compatible",
    count: "compatible",
    title: "Compatible",
    tone: "ok",
    about: "Existing clients keep working",
  },
] as const;

/** How a server's definitions differ from those that it had at the last dismissal. */
export function ChangesPane({ server }: { server: string }) {
  const [wanted, setWanted] = useState(rowsAtOnce);
  const { data: changes, error } = useChanges(server, wanted);
  const isOfProject = useServer(server)?.project !== undefined;
  const total = changes ? countOf(changes) : 0;
  return (
    <section aria-label="Changes" className="flex min-h-0 flex-1 flex-col">
      {changes && total > 0 && (
        <ViewBar summary={`${formatDay(changes.at)} at ${formatTime(changes.at, "seconds")}`}>
          <Button size="sm" icon={Check} onClick={() => dismiss(server)}>
            Dismiss
          </Button>
        </ViewBar>
      )}
      {error && <EmptyState>{error.message}</EmptyState>}
      {changes && total === 0 && (
        <EmptyState icon={GitCompareArrows}>
          {isOfProject
            ? "A project's server is compared with its snapshot. Run the tests to see what has changed."
            : "No changes to show. When this server next lists something different, it appears here."}
        </EmptyState>
      )}
      {changes && total > 0 && (
        <div className="min-h-0 flex-1 overflow-y-auto pb-4 *:max-w-6xl">
          {groups.map(({ id, count, title, tone, about }) => {
            const rows = changes.rows.filter((row) => row.class === id);
            return (
              rows.length > 0 && (
                <section key={id} aria-label={title}>
                  <h2 className="flex items-center gap-2 px-4 pt-4 pb-2 font-medium">
                    {title}
                    <Badge tone={tone}>{formatNumber(changes[count])}</Badge>
                    <span className="font-normal text-faint text-sm">{about}</span>
                  </h2>
                  <ul>
                    <Gradual as="li">
                      {rows.map((row, at) => (
                        <ChangeRow
                          // biome-ignore lint/suspicious/noArrayIndexKey: rows hold no state, and two can be alike.
                          key={at}
                          server={server}
                          change={row}
                          continues={rows[at - 1]?.name === row.name && rows[at - 1]?.kind === row.kind}
                        />
                      ))}
                    </Gradual>
                  </ul>
                </section>
              )
            );
          })}
          {total > changes.rows.length && (
            <Button className="mx-4 mt-2" onClick={() => setWanted(wanted * 2)}>
              Show more ({formatNumber(total - changes.rows.length)} left)
            </Button>
          )}
        </div>
      )}
    </section>
  );
}
