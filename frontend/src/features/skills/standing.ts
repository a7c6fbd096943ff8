import type { SkillFile } from "@/api";
import type { Tone } from "@/ui/Badge";
import { formatCount, formatNumber } from "@/ui/format";

type Checked = Pick<SkillFile, "state">;

export const hasFailed = ({ state }: Checked) => state === "differs" || state === "unreadable";

/** How a whole skill stands. It is "Verified" only when every one of its files is. */
export function standingOf(files: Checked[], dynamic: boolean): { tone: Tone; text: string } {
  const failed = files.filter(hasFailed).length;
  const verified = files.filter(({ state }) => state === "verified").length;
  if (failed > 0) return { tone: "danger", text: `${formatCount(failed, "file")} failed` };
  if (dynamic) return { tone: "warn", text: "Dynamic: no digests" };
  if (verified === 0) return { tone: "neutral", text: "Not verified yet" };
  if (verified === files.length) return { tone: "ok", text: "Verified" };
  return { tone: "neutral", text: `${formatNumber(verified)} of ${formatNumber(files.length)} verified` };
}
