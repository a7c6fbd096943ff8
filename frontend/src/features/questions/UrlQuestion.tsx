import { ExternalLink } from "lucide-react";
import { api, type Question } from "@/api";
import { documents } from "@/state/documents";
import { Button, toastError, Visible } from "@/ui";
import { addressOf, LinkAddress } from "@/widgets/link-address";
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
  const address = addressOf(link);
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
        onClick={open}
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
      {message && <Visible as="p" className="whitespace-pre-line wrap-anywhere" text={message} />}
      <LinkAddress link={link} onCopy={documents.copy} />
      {link.openable && (
        <p className="text-faint text-sm">
          Patchbay sees nothing that you enter there.{confirms && " Continue once you have finished."}
        </p>
      )}
    </QuestionFrame>
  );
}
