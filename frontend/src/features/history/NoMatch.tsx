import { useLive } from "@/state/live";
import { Button, EmptyState } from "@/ui";
import { anyMatch, type CallQuery } from "./useCalls";

interface NoMatchProps {
  /** The same search over all calls, unless that is the one which found nothing. */
  inAll?: CallQuery;
  onShowAll: () => void;
}

export function NoMatch({ inAll, onShowAll }: NoMatchProps) {
  const { data: elsewhere } = useLive(anyMatch, inAll ? [inAll] : null, {
    topic: "calls",
    delayMs: 200,
    keepPrevious: true,
  });
  if (!elsewhere) return <EmptyState>No calls match.</EmptyState>;
  return (
    <EmptyState action={<Button onClick={onShowAll}>Show them in All</Button>}>
      No calls match here, but some do elsewhere.
    </EmptyState>
  );
}
