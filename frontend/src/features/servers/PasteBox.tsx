import { SlidersHorizontal } from "lucide-react";
import { useId, useState } from "react";
import { api, type Server } from "@/api";
import { useLive } from "@/state/live";
import { editNewServer, saveServer, stopEditing } from "@/state/serverActions";
import { importText } from "@/state/transfer";
import { Button, errorMessage, formatCount, Part, PartList, sentenceCase, Textarea, useSubmit } from "@/ui";
import { blankServer } from "./definition";

const mostRows = 8;
const mostNames = 30;

/** Takes a command or a URL, shows how it was split, and adds it. A config goes on to its preview. */
export function PasteBox({ initial = "", onEdit }: { initial?: string; onEdit?: (text: string) => void }) {
  const [text, setText] = useState(initial);
  const { submit, refusal, setRefusal } = useSubmit(() => withParsed((server) => saveServer(server)));
  const splitId = useId();
  const blank = text.trim() === "";
  const parsed = useLive(api.ReadPaste, blank ? null : [text], { keepPrevious: true });
  const problem = refusal || parsed.error?.message;
  const config = parsed.data && !parsed.data.server ? parsed.data.names : undefined;

  // What is on screen can be a keystroke behind, so whatever acts on the text reads it afresh.
  const withParsed = (act: (server: Server) => unknown): Promise<unknown> =>
    api
      .ReadPaste(text)
      .then(({ server }) => (server ? act(server) : importText(text, stopEditing)))
      .catch((error) => setRefusal(errorMessage(error)));

  return (
    <form onSubmit={submit} className="flex flex-col gap-3">
      <Textarea
        autoFocus
        rows={Math.max(2, text.split("\n", mostRows).length)}
        aria-label="Command or URL"
        aria-describedby={splitId}
        aria-invalid={Boolean(problem)}
        placeholder={"npx -y @modelcontextprotocol/server-everything\nhttps://example.com/mcp"}
        value={text}
        onChange={(typed) => {
          setText(typed);
          onEdit?.(typed);
          setRefusal("");
        }}
        onKeyDown={(event) =>
          event.key === "Enter" && !event.shiftKey && !event.nativeEvent.isComposing && submit(event)
        }
        className="mono resize-none px-3 py-2.5 leading-5"
      />
      <div id={splitId} className="flex max-h-56 flex-col gap-2 overflow-y-auto empty:hidden">
        {parsed.data?.server && <Parts server={parsed.data.server} />}
        {config && (
          <PartList>
            <Part label={formatCount(config.length, "server")} words={config.slice(0, mostNames)} />
          </PartList>
        )}
        {problem && (
          <p role="alert" className={`text-danger wrap-anywhere ${sentenceCase(problem)}`}>
            {problem}
          </p>
        )}
      </div>
      <div className="flex justify-between">
        <Button
          variant="ghost"
          icon={SlidersHorizontal}
          className="-ml-1"
          disabled={config !== undefined}
          // Text that cannot be read stays here, with the reason, since the form would drop it.
          onClick={() => (blank ? editNewServer(blankServer) : withParsed(editNewServer))}
        >
          More options
        </Button>
        <Button type="submit" variant="primary" keys="Enter">
          {config ? "Review import" : "Connect"}
        </Button>
      </div>
    </form>
  );
}

function Parts({ server }: { server: Server }) {
  return (
    <PartList>
      <Part label="Name" words={[server.name]} />
      {server.transport !== "stdio" ? (
        <Part label="URL" words={[server.url]} />
      ) : (
        <Part label="Command" words={[server.command]} />
      )}
      <Part label="Arguments" words={server.args} />
      <Part label="Environment" words={server.env.map(({ name, value }) => `${name}=${value}`)} />
    </PartList>
  );
}
