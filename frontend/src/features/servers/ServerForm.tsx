import { Fragment, type KeyboardEvent, useState } from "react";
import type { Server, ServerView } from "@/api";
import { actions } from "@/state/actions";
import { isLive, saveServer, stopEditing } from "@/state/serverActions";
import { useServer } from "@/state/servers";
import { Button, Checkbox, Dialog, DialogFooter, Input, matchesKeys, Select, useSubmit } from "@/ui";
import { masksIn } from "@/widgets/exact-text/masks";
import { PathInput, ProtocolSettings, TlsSettings } from "./ConnectionSettings";
import { blankServer, tidy } from "./definition";
import { List, PairRows, Row, TextRow } from "./FormRows";
import { OAuthSettings } from "./OAuthSettings";
import { OriginSettings } from "./OriginSettings";
import { RenameBreaks } from "./RenameBreaks";
import { SavingEnds } from "./SavingEnds";
import { SealedInput } from "./SealedInput";

interface ServerFormProps {
  initial: Server;
  previousName: string;
  /** The saved server as it was when the form opened. */
  atFirst?: ServerView;
}

export function ServerForm({ initial, previousName, atFirst }: ServerFormProps) {
  const [server, setServer] = useState(initial);
  const view = useServer(previousName);
  const { submit, busy: saving, refusal, setRefusal } = useSubmit(save);
  const changedElsewhere = !saving && view !== undefined && view.revision !== atFirst?.revision;
  const removedElsewhere = !saving && previousName !== "" && view === undefined;
  const savedAs = removedElsewhere ? "" : previousName;
  const set = (changes: Partial<Server>) => setServer((now) => ({ ...now, ...changes }));
  const rows = { server, onChange: set };

  async function save() {
    const tidied = tidy(server, initial);
    // With nothing to store, the session is left alone.
    if (view && isLive(view) && JSON.stringify(tidied) === JSON.stringify(view.definition))
      return stopEditing();
    // A mask stands for the value that is saved now, which was meant for other settings than this form's.
    if (changedElsewhere && masksIn(JSON.stringify(tidied)).length > 0)
      return setRefusal("Its saved secrets now belong to other settings. Enter them again.");
    setRefusal("");
    // An edit closes the session; a server that was in use, or being fixed, gets a new one.
    await saveServer(tidied, savedAs, view?.status !== "disconnected");
  }

  return (
    <Dialog
      title={previousName ? `Edit ${previousName}` : actions.addServer.title}
      wide
      edited={JSON.stringify(server) !== JSON.stringify(previousName ? initial : blankServer)}
      onClose={stopEditing}
    >
      <form onSubmit={submit} onKeyDown={submitOnSaveKey} className="flex min-h-0 flex-col">
        <div className="grid grid-cols-[112px_minmax(0,1fr)] gap-y-3 overflow-y-auto px-5 pt-2 pb-5">
          <Row label="Name">
            <div className="flex gap-2">
              <Input aria-label="Name" required value={server.name} onChange={(name) => set({ name })} />
              <Select
                aria-label="Transport"
                className="w-44 shrink-0"
                value={server.transport}
                onChange={(value) => set({ transport: value as Server["transport"] })}
              >
                <option value="stdio">Command (stdio)</option>
                <option value="http">Streamable HTTP</option>
                <option value="sse">HTTP+SSE (legacy)</option>
              </Select>
            </div>
          </Row>
          {/* The keys keep what one transport's field remembers from passing to the other's. */}
          {server.transport !== "stdio" ? (
            <Fragment key="remote">
              <TextRow field="url" label="URL" placeholder="https://example.com/mcp" {...rows} />
              <Row label="Headers">
                <PairRows list="headers" noun="Header" {...rows} />
              </Row>
              <TlsSettings {...rows} />
              <Row label="Cleartext">
                <Checkbox
                  label="Allow credentials over unencrypted HTTP"
                  className="h-7"
                  checked={server.allowCleartext}
                  onChange={(allowCleartext) => set({ allowCleartext })}
                />
              </Row>
              <OAuthSettings oauth={server.oauth} onChange={(oauth) => set({ oauth })} />
            </Fragment>
          ) : (
            <Fragment key="local">
              <TextRow field="command" label="Command" placeholder="npx" {...rows} />
              <Row label="Arguments">
                <List noun="Argument" items={server.args} blank="" onChange={(args) => set({ args })}>
                  {(value, label, onChange) => (
                    <SealedInput label={label} value={value} onChange={onChange} />
                  )}
                </List>
              </Row>
              <Row label="Environment">
                <PairRows list="env" noun="Variable" {...rows} />
              </Row>
              <Row label="Environment file">
                <PathInput
                  label="Environment file"
                  placeholder="Optional: NAME=value lines, beneath those above"
                  value={server.envFile}
                  onChange={(envFile) => set({ envFile })}
                />
              </Row>
              <TextRow field="cwd" label="Working folder" placeholder="Optional" {...rows} />
            </Fragment>
          )}
          <OriginSettings {...rows} />
          <hr className="col-span-2 my-1" />
          <ProtocolSettings server={server} onChange={set} />
          <Row label="Timeouts">
            <div className="flex gap-6">
              <Seconds
                label="Connect"
                ms={initial.connectTimeoutMs}
                onChange={(connectTimeoutMs) => set({ connectTimeoutMs })}
              />
              <Seconds
                label="Call"
                ms={initial.callTimeoutMs}
                onChange={(callTimeoutMs) => set({ callTimeoutMs })}
              />
            </div>
          </Row>
          <Row label="History">
            <Checkbox
              label="Record its calls and wire log"
              className="h-7"
              checked={!server.noHistory}
              onChange={(checked) => set({ noHistory: !checked })}
            />
          </Row>
        </div>
        {(changedElsewhere || removedElsewhere) && (
          <p role="alert" className="shrink-0 bg-warn-soft px-5 py-2 text-warn">
            {removedElsewhere
              ? "This server was removed or renamed elsewhere while the form was open. Connect adds it as a new one, and any saved secret must be entered again."
              : "This server was changed elsewhere while the form was open. Saving replaces that change."}
          </p>
        )}
        {view && server.name.trim() !== view.name && <RenameBreaks server={view.name} />}
        {view && <SavingEnds server={view.name} />}
        <DialogFooter refusal={refusal}>
          <p className="flex-1 text-faint text-sm">
            <code className="mono">{`\${NAME}`}</code> in a value is read from your environment.
          </p>
          <Button onClick={stopEditing}>Cancel</Button>
          <Button type="submit" variant="primary" keys="Mod+S">
            {savedAs ? "Save" : "Connect"}
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}

// By way of the form, which checks its fields first.
function submitOnSaveKey(event: KeyboardEvent<HTMLFormElement>) {
  if (!matchesKeys(event.nativeEvent, "Mod+S")) return;
  event.preventDefault();
  event.currentTarget.requestSubmit();
}

// Uncontrolled, so that "0." is not rewritten on the way to "0.5".
function Seconds({ label, ms, onChange }: { label: string; ms: number; onChange: (ms: number) => void }) {
  return (
    <span className="flex items-center gap-2 text-muted">
      {label}
      <Input
        aria-label={`${label} timeout in seconds`}
        inputMode="decimal"
        pattern="\d{0,6}(\.\d{1,3})?"
        title="A number of seconds"
        placeholder="60"
        defaultValue={ms ? ms / 1000 : ""}
        onChange={(value) => onChange(Math.round(Number(value) * 1000) || 0)}
        className="mono max-w-16"
      />
      s
    </span>
  );
}
