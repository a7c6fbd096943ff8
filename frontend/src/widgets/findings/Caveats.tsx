import { CircleDashed } from "lucide-react";
import type { FuzzRun } from "@/api";
import { formatNumber, Visible } from "@/ui";

const mostNames = 12;

function inWords(names: string[]) {
  const rest = names.length - mostNames;
  return names.slice(0, mostNames).join(", ") + (rest > 0 ? ` and ${formatNumber(rest)} more` : "");
}

/** What a run that has ended did not get to. */
export function Caveats({ run, namesLeftOut = true }: { run: FuzzRun; namesLeftOut?: boolean }) {
  const { calls, share, cut, unreached, leftOut } = run;
  const caveats = [
    calls > 0 && share < 1 && "The run did not get to its end, so there may be more.",
    cut && `The bound on ${cut} cut the run short, so there may be more.`,
    unreached.length > 0 &&
      `No call worked for ${inWords(unreached)}, so little was tried there. Make one by hand, and Find bugs starts from it.`,
    namesLeftOut && leftOut.length > 0 && `This run left out ${inWords(leftOut)}.`,
  ].filter((caveat) => typeof caveat === "string" && caveat !== "") as string[];
  return caveats.map((caveat) => (
    <p key={caveat} className="flex gap-2 px-2 py-0.5 text-muted text-sm">
      <CircleDashed size={14} aria-hidden className="mt-0.5 shrink-0 p-px text-faint" />
      <Visible className="min-w-0 wrap-anywhere" text={caveat} />
    </p>
  ));
}
