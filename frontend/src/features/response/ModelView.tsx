import { Scissors } from "lucide-react";
import { type Ref, useRef, useState } from "react";
import { api, type Call, type ModelResult } from "@/api";
import { useHosts } from "@/state/hosts";
import { useLayout } from "@/state/layout";
import { pastCalls, useLive } from "@/state/live";
import { useServer } from "@/state/servers";
import { Badge, Button, EmptyState, formatSize, Select, Visible } from "@/ui";
import { SourceLink } from "@/widgets/source-link/SourceLink";

const forms = { text: "Text", structured: "structuredContent", unknown: "Not known" };

/** A tool's result as a host's model would get it. It starts with the host that the server is called as. */
export function ModelView({ call: { summary, result } }: { call: Call }) {
  const hosts = useHosts();
  const declared = useServer(summary.server)?.definition.as;
  const remembered = useLayout((layout) => layout.modelHost);
  const [picked, setPicked] = useState<string>();
  const cut = useRef<HTMLParagraphElement>(null);
  const host = hosts.find(({ id }) => id === (picked || declared || remembered)) ?? hosts[0];
  const answered = result && !result.error;
  const { data, error } = useLive(api.ResultAs, host && answered ? [summary.id, host.id] : null, pastCalls);
  if (!answered) return <EmptyState>This call has no result for a model to get.</EmptyState>;

  const pick = (id: string) => {
    setPicked(id);
    useLayout.setState({ modelHost: id });
  };
  return (
    <section aria-label="As a model gets it" className="flex min-h-0 flex-1 flex-col">
      <div className="flex shrink-0 flex-col gap-2 border-b px-4 py-3">
        <div className="flex items-center gap-2">
          <Select aria-label="Host" className="w-40" value={host?.id ?? ""} onChange={(value) => pick(value)}>
            {hosts.map(({ id, label }) => (
              <option key={id} value={id}>
                {label}
              </option>
            ))}
          </Select>
          {data && <Badge>{forms[data.form]}</Badge>}
          {Boolean(data?.cutBytes) && (
            <>
              <Badge tone="warn">Over the limit</Badge>
              <Button
                size="sm"
                icon={Scissors}
                className="ml-auto"
                onClick={() => cut.current?.scrollIntoView({ block: "center" })}
              >
                Show the cut
              </Button>
            </>
          )}
        </div>
        {error && <p className="text-danger">{error.message}</p>}
        {data &&
          [data.gets, data.size].map(({ text, source }) => (
            <div key={text}>
              <p>{text}</p>
              {source && <SourceLink source={source} />}
            </div>
          ))}
      </div>
      {data && data.form !== "unknown" && <Text result={data} cut={cut} />}
    </section>
  );
}

function Text({
  result: { head, cutBytes, tail, unshown },
  cut,
}: {
  result: ModelResult;
  cut: Ref<HTMLParagraphElement>;
}) {
  const text = "mono select-text whitespace-pre-wrap wrap-anywhere";
  if (!head) return <EmptyState>There is no text.</EmptyState>;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div tabIndex={0} className="min-h-0 flex-1 overflow-y-auto px-4 py-3">
      <Visible as="pre" className={text} text={head} />
      {unshown > 0 && (
        <p className="mt-2 text-faint text-sm">{formatSize(unshown)} more is not shown here.</p>
      )}
      {cutBytes > 0 && (
        <p
          ref={cut}
          className="my-2 flex items-center gap-2 rounded-md bg-warn-soft px-2 py-1 text-sm text-warn"
        >
          <Scissors size={14} aria-hidden />
          {tail
            ? `${formatSize(cutBytes)} is cut out here.`
            : `The limit falls here, and ${formatSize(cutBytes)} follows.`}
        </p>
      )}
      {tail && <Visible as="pre" className={text} text={tail} />}
    </div>
  );
}
