import { SlidersHorizontal } from "lucide-react";
import { type FormEvent, useId, useState } from "react";
import { api, type Server } from "@/api";
import { useLive } from "@/state/live";
import { Button, errorMessage, Textarea } from "@/ui";
import { blankServer } from "./definition";
import { saveServer, startEditing } from "./operations";

/** Takes a command or a URL, shows how it was split, and adds it. */
export function PasteBox() {
  const [text, setText] = useState("");
  const [refusal, setRefusal] = useState("");
  const [saving, setSaving] = useState(false);
  const splitId = useId();
  const blank = text.trim() === "";
  const parsed = useLive(blank ? null : ["paste", text], () => api.ParseServer(text), { keepPrevious: true });
  const problem = refusal || parsed.error?.message;

  // The split on screen can be a keystroke behind, so whatever acts on the text parses it afresh.
  const withParsed = (act: (server: Server) => unknown) =>
    api
      .ParseServer(text)
      .then(act)
      .catch((error) => setRefusal(errorMessage(error)));

  const submit = async (event: FormEvent) => {
    event.preventDefault();
    if (saving) return;
    setSaving(true);
    await withParsed((server) => saveServer(server));
    setSaving(false);
  };

  return (
    <form onSubmit={submit} className="flex flex-col gap-3">
      <Textarea
        autoFocus
        rows={2}
        aria-label="Command or URL"
        aria-describedby={splitId}
        aria-invalid={Boolean(problem)}
        placeholder={"npx -y @modelcontextprotocol/server-everything\nhttps://example.com/mcp"}
        value={text}
        onChange={(event) => {
          setText(event.target.value);
          setRefusal("");
        }}
        onKeyDown={(event) =>
          event.key === "Enter" && !event.shiftKey && !event.nativeEvent.isComposing && submit(event)
        }
        className="mono resize-none px-3 py-2.5 leading-5"
      />
      <div id={splitId} className="flex flex-col gap-2 empty:hidden">
        {parsed.data && <Parts server={parsed.data} />}
        {problem && (
          <p role="alert" className="text-danger wrap-anywhere first-letter:uppercase">
            {problem}
          </p>
        )}
      </div>
      <div className="flex justify-between">
        <Button
          variant="ghost"
          icon={SlidersHorizontal}
          className="-ml-1"
          onClick={() =>
            parsed.error || blank ? startEditing(blankServer) : withParsed((server) => startEditing(server))
          }
        >
          More options
        </Button>
        <Button type="submit" variant="primary" keys="Enter">
          Connect
        </Button>
      </div>
    </form>
  );
}

function Parts({ server }: { server: Server }) {
  return (
    <dl className="grid max-h-56 grid-cols-[84px_minmax(0,1fr)] gap-y-1.5 overflow-y-auto px-1">
      <Part label="Name" words={[server.name]} />
      {server.transport !== "stdio" ? (
        <Part label="URL" words={[server.url]} />
      ) : (
        <Part label="Command" words={[server.command]} />
      )}
      <Part label="Arguments" words={server.args} />
      <Part label="Environment" words={server.env.map(({ name, value }) => `${name}=${value}`)} />
    </dl>
  );
}

function Part({ label, words }: { label: string; words: string[] }) {
  if (words.length === 0) return null;
  return (
    <>
      <dt className="text-faint text-sm leading-5">{label}</dt>
      <dd className="flex flex-wrap gap-1">
        {words.map((word, at) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a word is nothing but its position
          <code key={at} className="mono rounded bg-selected px-1.5 py-px whitespace-pre-wrap wrap-anywhere">
            {word || '""'}
          </code>
        ))}
      </dd>
    </>
  );
}
