import { Copy, ExternalLink, TriangleAlert } from "lucide-react";
import { api, type Question } from "@/api";
import { documents } from "@/state/documents";
import { Button, IconButton, toastError } from "@/ui";
import { QuestionFrame } from "./QuestionFrame";
import { useReply } from "./useReply";

/** A page that the server wants visited. Nothing opens it but its button. */
export function UrlQuestion({ question }: { question: Question }) {
  const { server, message, link, confirms } = question;
  const reply = useReply(
    question,
    () => ({ opened: false }),
    () => ({}),
  );
  if (!link) return null;
  const { opened } = reply.draft;
  const address = link.before + link.domain + link.after;
  const open = () =>
    api
      .OpenLink(address)
      .then(() => (confirms ? reply.edit({ opened: true }) : reply.settle("accept")), toastError);

  const accept = (
    <>
      <Button
        variant={opened ? "secondary" : "primary"}
        icon={ExternalLink}
        disabled={!link.openable}
        onClick={(event) => event.detail < 2 && open()}
      >
        {opened ? "Open again" : "Open in browser"}
      </Button>
      {confirms && (
        <Button variant={opened ? "primary" : "secondary"} onClick={() => reply.settle("accept")}>
          Continue
        </Button>
      )}
    </>
  );
  return (
    <QuestionFrame server={server} asks="asks you to visit a page" reply={reply} accept={accept}>
      {message && <p className="whitespace-pre-line wrap-anywhere">{message}</p>}
      <div className="flex items-start gap-1 rounded-md border bg-panel py-1 pr-1 pl-2.5">
        <p className="mono min-w-0 flex-1 break-all py-0.5 text-muted leading-5 [unicode-bidi:bidi-override]">
          {link.before}
          {link.domain && (
            <mark className="rounded-sm bg-accent-soft px-0.5 font-semibold text-ink">{link.domain}</mark>
          )}
          {link.after}
        </p>
        <IconButton icon={Copy} label="Copy the address" onClick={() => documents.copy(address)} />
      </div>
      {link.warning && (
        <p
          role="alert"
          className="flex gap-2 rounded-md bg-warn-soft px-2.5 py-1.5 text-sm text-warn wrap-anywhere"
        >
          <TriangleAlert size={14} aria-hidden className="mt-0.5 shrink-0" />
          {link.warning}
        </p>
      )}
      {link.openable && (
        <p className="text-faint text-sm">
          Patchbay sees nothing that you enter there.{confirms && " Continue once you have finished."}
        </p>
      )}
    </QuestionFrame>
  );
}
