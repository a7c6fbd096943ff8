import { Code, Copy, Download } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import type { Block } from "@/api";
import { Badge, cx, formatSize, IconButton } from "@/ui";
import { DocumentView } from "../document-view/DocumentView";
import type { DocumentReader } from "../document-view/reader";
import { bodyOf, isMarkdown, isProse, titleOf } from "./describe";
import { AudioBody, ImageBody } from "./Media";
import { WebLink } from "./WebLink";

const Markdown = lazy(() => import("./Markdown"));

export interface BlockViewProps {
  block: Block;
  reader: DocumentReader;
  onOpenLink: (url: string) => void;
}

export function BlockView({ block, reader, onOpenLink }: BlockViewProps) {
  const [rendered, setRendered] = useState(true);
  const { source, text = "" } = block;
  const body = bodyOf(block);
  const markdown = body === "text" && isMarkdown(block);
  const title = titleOf(block);
  const details = [
    block.kind === "resource" && block.uri,
    block.mimeType,
    block.mirror && "also sent as text",
    block.size > 0 && body !== "link" && formatSize(block.size),
  ]
    .filter(Boolean)
    .join(" · ");
  const copyable = { text, link: block.uri, document: source }[body as string];

  return (
    <article aria-label={title} className="group">
      <header className="flex h-8 items-center gap-2 pt-1 pr-2 pl-4 text-sm">
        {block.role && <Badge className="capitalize">{block.role}</Badge>}
        <span className="shrink-0 font-medium text-muted">{title}</span>
        <span title={details} className="min-w-0 flex-1 truncate text-faint">
          {details}
        </span>
        <span className="flex gap-0.5 opacity-0 group-focus-within:opacity-100 group-hover:opacity-100">
          {markdown && (
            <IconButton
              icon={Code}
              label="Show source"
              aria-pressed={!rendered}
              onClick={() => setRendered(!rendered)}
            />
          )}
          {copyable && <IconButton icon={Copy} label="Copy block" onClick={() => reader.copy(copyable)} />}
          <IconButton icon={Download} label="Save block" onClick={() => reader.save(source)} />
        </span>
      </header>
      {body === "document" ? (
        <div className="-mt-1.5 pb-1">
          <DocumentView source={source} reader={reader} label={title} maxRows={24} />
        </div>
      ) : (
        <div className="px-4 pb-3">
          {body === "image" && <ImageBody block={block} />}
          {body === "audio" && <AudioBody block={block} />}
          {body === "binary" && <p className="text-muted">Binary data. Save it to open it elsewhere.</p>}
          {body === "link" && <LinkBody block={block} onOpenLink={onOpenLink} />}
          {body === "text" && (
            <Suspense fallback={<PlainText text={text} prose={!markdown && isProse(block)} />}>
              {markdown && rendered ? (
                <Markdown text={text} onOpenLink={onOpenLink} />
              ) : (
                <PlainText text={text} prose={!markdown && isProse(block)} />
              )}
            </Suspense>
          )}
        </div>
      )}
    </article>
  );
}

function PlainText({ text, prose }: { text: string; prose: boolean }) {
  if (!text) return <p className="text-faint">Empty.</p>;
  return <p className={cx("leading-5 whitespace-pre-wrap wrap-anywhere", !prose && "mono")}>{text}</p>;
}

function LinkBody({ block, onOpenLink }: Omit<BlockViewProps, "reader">) {
  return (
    <div className="wrap-anywhere">
      <p className="font-medium">{block.name}</p>
      <p className="mono leading-5 text-muted">
        <WebLink url={block.uri ?? ""} onOpen={onOpenLink}>
          {block.uri}
        </WebLink>
      </p>
      <p className="text-muted">{block.description}</p>
    </div>
  );
}
