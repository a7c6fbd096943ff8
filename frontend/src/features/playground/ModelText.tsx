import { ChevronRight } from "lucide-react";
import { lazy, memo, Suspense, useState } from "react";
import { documents } from "@/state/documents";
import { cx, Visible } from "@/ui";

const Markdown = lazy(() => import("@/widgets/content-blocks/Markdown"));

/** Longer text would take the parser more than a blink. */
const longestMarkdown = 50_000;

export const PlainText = ({ text }: { text: string }) => (
  <Visible as="p" className="whitespace-pre-wrap wrap-anywhere" text={text} />
);

/** A model's words, which are trusted no more than a server's. */
export const ModelText = memo(function ModelText({ text }: { text: string }) {
  if (!text.trim()) return null;
  const plain = <PlainText text={text} />;
  if (text.length > longestMarkdown) return plain;
  return (
    <Suspense fallback={plain}>
      <Markdown text={text} onOpenLink={documents.openLink} />
    </Suspense>
  );
});

export function Reasoning({ text }: { text: string }) {
  const [open, setOpen] = useState(false);
  if (!text.trim()) return null;
  return (
    <div className="text-muted">
      <button
        type="button"
        data-unfolds
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex items-center gap-1 rounded text-faint text-sm hover:text-ink"
      >
        <ChevronRight size={12} aria-hidden className={cx(open && "rotate-90")} />
        Reasoning
      </button>
      {open && (
        <div className="mt-1 ml-1.5 border-l pl-2.5">
          <PlainText text={text.trim()} />
        </div>
      )}
    </div>
  );
}
