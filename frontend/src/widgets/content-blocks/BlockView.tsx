import { Copy, Download, ListPlus } from "lucide-react";
import { createContext, lazy, type MouseEvent, Suspense, use, useState } from "react";
import type { Block } from "@/api";
import { Badge, Button, cx, formatSize, IconButton, Visible } from "@/ui";
import { DocumentView } from "../document-view/DocumentView";
import { usePicker } from "../document-view/picking";
import type { DocumentReader } from "../document-view/reader";
import { isWebAddress, splitAtAddresses } from "./addresses";
import { bodyOf, isDeclaredMarkdown, isProse, offersMarkdown, titleOf } from "./describe";
import { AudioBody, ImageBody } from "./Media";
import { Link } from "./WebLink";

const Markdown = lazy(() => import("./Markdown"));

/** True where text is under review: drawn as Markdown, its comments and the targets of its links would be out of sight. */
export const ShowsSource = createContext(false);

export interface BlockViewProps {
  block: Block;
  reader: DocumentReader;
  onReadResource: (uri: string) => void;
  /** A document takes the height of the parent, in place of a fixed number of rows. */
  fills?: boolean;
}

export function BlockView({ block, reader, onReadResource, fills }: BlockViewProps) {
  const [askedForMarkdown, setAskedForMarkdown] = useState<boolean>();
  const { source, text = "" } = block;
  const body = bodyOf(block);
  const picker = usePicker(source);
  const pick = picker && body === "text" ? (event: MouseEvent<HTMLElement>) => picker(event, -1) : undefined;
  const offered = body === "text" && offersMarkdown(block);
  const showsSource = use(ShowsSource);
  const rendered = offered && (askedForMarkdown ?? (isDeclaredMarkdown(block) && !showsSource));
  const title = titleOf(block);
  const details = [
    block.kind === "resource" && block.uri,
    block.mimeType,
    source.isText && "decoded from base64",
    block.mirror && "also sent as text",
    block.size > 0 && body !== "link" && formatSize(block.size),
  ]
    .filter(Boolean)
    .join(" · ");
  const copyable = { text, link: block.uri, document: source }[body as string];
  const plain = <PlainText text={text} prose={!offered && isProse(block)} reader={reader} />;

  return (
    <article aria-label={title} className={cx("group", fills && "flex h-full flex-col")}>
      <header className="flex h-8 shrink-0 items-center gap-2 pt-1 pr-2 pl-4 text-sm">
        {block.role && (
          <Badge tone={block.role === "assistant" ? "accent" : "neutral"} className="capitalize">
            {block.role}
          </Badge>
        )}
        <Visible className="max-w-2/3 shrink-0 truncate font-medium text-muted" text={title} />
        <Visible title={details} className="min-w-0 flex-1 truncate text-faint" text={details} />
        <span className="flex gap-0.5 opacity-0 group-focus-within:opacity-100 group-hover:opacity-100">
          {pick && <IconButton icon={ListPlus} label="Expect or capture" onClick={pick} />}
          {copyable && <IconButton icon={Copy} label="Copy block" onClick={() => reader.copy(copyable)} />}
          <IconButton icon={Download} label="Save block" onClick={() => reader.save(source)} />
        </span>
        {offered && (
          <Button variant="ghost" size="sm" onClick={() => setAskedForMarkdown(!rendered)}>
            {rendered ? "Show source" : "Show as Markdown"}
          </Button>
        )}
      </header>
      {body === "document" ? (
        <div className={cx("-mt-1.5", fills ? "min-h-0 flex-1" : "pb-1")}>
          <DocumentView source={source} reader={reader} label={title} maxRows={fills ? undefined : 24} />
        </div>
      ) : (
        // biome-ignore lint/a11y: the keyboard has the button in the header.
        <div className="px-4 pb-3" onClick={pick}>
          {body === "image" && <ImageBody block={block} />}
          {body === "audio" && <AudioBody block={block} />}
          {body === "binary" && <p className="text-muted">Binary data. Save it to open it elsewhere.</p>}
          {body === "link" && <LinkBody block={block} reader={reader} onReadResource={onReadResource} />}
          {body === "text" && (
            <Suspense fallback={plain}>
              {rendered ? <Markdown text={text} onOpenLink={reader.openLink} /> : plain}
            </Suspense>
          )}
        </div>
      )}
    </article>
  );
}

function PlainText({ text, prose, reader }: { text: string; prose: boolean; reader: DocumentReader }) {
  if (!text) return <p className="text-faint">Empty.</p>;
  return (
    <p className={cx("leading-5 whitespace-pre-wrap wrap-anywhere", !prose && "mono")}>
      {splitAtAddresses(text).map((piece, at) =>
        at % 2 === 0 ? (
          // biome-ignore lint/suspicious/noArrayIndexKey: as below.
          <Visible key={at} text={piece} />
        ) : (
          // biome-ignore lint/suspicious/noArrayIndexKey: one address may occur twice.
          <Link key={at} url={piece} onOpen={reader.openLink}>
            {piece}
          </Link>
        ),
      )}
    </p>
  );
}

function LinkBody({ block, reader, onReadResource }: BlockViewProps) {
  const { uri = "" } = block;
  const onWeb = isWebAddress(uri);
  return (
    <div className="wrap-anywhere">
      <Visible as="p" className="font-medium" text={block.name} />
      <p className="mono leading-5">
        {uri && (
          <Link url={uri} onOpen={onWeb ? reader.openLink : onReadResource}>
            {uri}
          </Link>
        )}
      </p>
      <Visible as="p" className="text-muted" text={block.description} />
      {onWeb && (
        <Button size="sm" className="mt-1.5" onClick={() => onReadResource(uri)}>
          Read from the server
        </Button>
      )}
    </div>
  );
}
