import { Fragment } from "react";
import { formatDay, formatTime, Visible } from "@/ui";
import { membersOf, parseJson, printJson } from "@/widgets/schema-form/json";
import { Fold } from "./parts";

const timeClaims = ["exp", "iat", "nbf", "auth_time"];

export const formatMoment = (unixMs: number) => `${formatDay(unixMs)} at ${formatTime(unixMs, "seconds")}`;

/** A token's payload. An opaque token has none. */
export function Claims({ label, json }: { label: string; json: string }) {
  const claims = new Map(membersOf(parseJson(json)).map(({ key, value }) => [key.value, printJson(value)]));
  if (claims.size === 0) return null;
  return (
    <Fold label={label} note="decoded, not verified">
      <dl className="mono grid grid-cols-[fit-content(40%)_minmax(0,1fr)] gap-x-5 gap-y-0.5 rounded-md border bg-panel px-3 py-2 wrap-anywhere">
        {[...claims].map(([name, value]) => (
          <Fragment key={name}>
            <Visible as="dt" className="text-code-key" text={name} />
            <dd>
              <Visible text={value} />
              {timeClaims.includes(name) && /^\d{1,11}$/.test(value) && (
                <span className="ml-3 font-sans text-faint">{formatMoment(Number(value) * 1000)}</span>
              )}
            </dd>
          </Fragment>
        ))}
      </dl>
    </Fold>
  );
}
