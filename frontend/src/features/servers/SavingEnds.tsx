import { useLossOnClosing } from "@/state/servers";

/** Warns of what is under way in the session that a save would close. */
export function SavingEnds({ server }: { server: string }) {
  const loss = useLossOnClosing(server);
  if (!loss) return null;
  return (
    <p role="status" className="shrink-0 bg-warn-soft px-5 py-2 text-warn">
      Saving a change closes the connection. That {loss}.
    </p>
  );
}
