import { BookOpen } from "lucide-react";
import { Fragment } from "react";
import { runRequest } from "@/state/calls";
import type { Tab } from "@/state/tabs";
import { EmptyState, formatNumber, Gradual, Visible, Warning } from "@/ui";
import { FileRow } from "./FileRow";
import { useSkill } from "./useSkill";

/** A skill's entry and its files. Nothing is read until it is asked for. */
export function SkillPane({ tab }: { tab: Tab }) {
  const { data: skill, error } = useSkill(tab);
  if (error) return <EmptyState icon={BookOpen}>{error.message}</EmptyState>;
  if (!skill) return null;
  const { description, fields, findings, files, dynamic } = skill;
  return (
    <div className="flex h-full flex-col gap-3 overflow-auto px-4 py-3 *:shrink-0">
      {description && (
        <Visible as="p" className="whitespace-pre-line text-muted wrap-anywhere" text={description} />
      )}
      {fields.length > 0 && (
        <dl
          aria-label="Frontmatter"
          className="grid grid-cols-[fit-content(45%)_minmax(0,1fr)] gap-x-4 gap-y-1"
        >
          {fields.map(({ name, value }, at) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a server may repeat a name.
            <Fragment key={at}>
              <Visible as="dt" title={name} className="mono truncate pt-px text-faint" text={name} />
              <dd className="wrap-anywhere">
                <Visible text={value} />
              </dd>
            </Fragment>
          ))}
        </dl>
      )}
      {findings.map(({ rule, message }) => (
        <Warning key={rule + message} text={message} />
      ))}
      <section aria-label="Files">
        <h2 className="flex h-7 items-center gap-1.5 font-medium">
          Files{" "}
          <span className="font-normal text-faint text-sm">{!dynamic && formatNumber(files.length)}</span>
        </h2>
        <ul className="-mx-2">
          <Gradual as="li">
            {files.map((file) => (
              <FileRow
                key={file.read.name + file.read.arguments}
                file={file}
                shown={file.callId === tab.callId}
                onRead={() => runRequest(tab, file.read)}
              />
            ))}
          </Gradual>
        </ul>
      </section>
      <p className="text-faint text-sm">
        {dynamic
          ? "This skill is made on demand, so its entry lists no files and no digests."
          : "Each file that you read is compared with the entry's size and digest. A match shows that the two agree, not that the skill is safe."}
      </p>
    </div>
  );
}
