import { Pencil, Plug, Snowflake, Undo2 } from "lucide-react";
import { useState } from "react";
import { api, type ChatSetup, type ChatTool } from "@/api";
import { useLive } from "@/state/live";
import { connect } from "@/state/serverActions";
import { useServer, useServers } from "@/state/servers";
import {
  Badge,
  Button,
  Checkbox,
  Dialog,
  DialogFooter,
  Input,
  Textarea,
  Tooltip,
  toast,
  Visible,
} from "@/ui";
import { type SetupProps, sideName } from "./useSetup";

type Descriptions = ChatSetup["sides"][number]["descriptions"];

/** More tools than this are found with the filter. */
const mostRows = 200;

/** Which servers and tools a model has, and what each side is told of them. */
export function ToolsDialog({ onClose, ...choices }: SetupProps & { onClose: () => void }) {
  const [filter, setFilter] = useState("");
  const saved = useServers().map(({ name }) => name);
  const [chosenAtFirst] = useState(choices.setup.servers.map(({ server }) => server));
  const names = [...new Set([...chosenAtFirst, ...saved])];
  return (
    <Dialog title="Tools" widest={choices.setup.sides.length > 1} wide onClose={onClose}>
      <div className="px-5 pt-1 pb-2">
        <Input
          aria-label="Filter the chat's tools"
          placeholder="Filter"
          value={filter}
          onChange={setFilter}
        />
      </div>
      <div className="overflow-y-auto px-5 pb-3">
        {names.length === 0 && <p className="py-2 text-faint">No servers are saved. Add one first.</p>}
        {names.map((server) => (
          <ServerTools key={server} server={server} filter={filter.trim().toLowerCase()} {...choices} />
        ))}
      </div>
      <DialogFooter>
        <p className="flex-1 text-faint text-sm">A description that you edit here holds only in this chat.</p>
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      </DialogFooter>
    </Dialog>
  );
}

function ServerTools({ server, filter, setup, onChange }: SetupProps & { server: string; filter: string }) {
  const view = useServer(server);
  const chosen = setup.servers.find((one) => one.server === server);
  const others = setup.servers.filter((one) => one !== chosen);
  const options = { revision: view?.catalogRevision, keepPrevious: true };
  const tools = useLive(api.ChatTools, chosen && view ? [server] : null, options).data;
  const matching = tools?.filter(({ name }) => name.toLowerCase().includes(filter)) ?? [];
  const without = chosen?.without ?? [];
  const leaveOut = (names: string[]) =>
    onChange({ servers: setup.servers.map((one) => (one === chosen ? { server, without: names } : one)) });
  const describe = (at: number, descriptions: Descriptions) =>
    onChange({ sides: setup.sides.map((side, index) => (index === at ? { ...side, descriptions } : side)) });

  const first = setup.sides[0]?.descriptions ?? [];
  const ofFirst = first.filter((one) => one.server === server);
  const unfrozen = tools?.filter(({ name }) => !ofFirst.some(({ tool }) => tool === name)) ?? [];
  const freeze = () =>
    describe(0, [
      ...first,
      ...unfrozen.map(({ name, description }) => ({ server, tool: name, text: description })),
    ]);
  const thaw = () => {
    describe(
      0,
      first.filter((one) => one.server !== server),
    );
    toast(`Back to the descriptions of ${server}`, {
      action: { label: "Undo", run: () => describe(0, first) },
    });
  };

  return (
    <section aria-label={server} className="border-t py-1.5 first:border-t-0">
      <div className="flex items-center gap-1">
        <Checkbox
          className="min-w-0 flex-1"
          checked={Boolean(chosen)}
          onChange={(on) => onChange({ servers: on ? [...others, { server, without: [] }] : others })}
          label={<Visible className="truncate font-medium" text={server} />}
        />
        {!view && <Badge tone="warn">gone</Badge>}
        {chosen && tools && tools.length > 0 && (
          <>
            {setup.sides.length > 1 && (
              <Tooltip label="A keeps the descriptions as they are now, and B gets what you then change in the server">
                <Button
                  variant="ghost"
                  size="sm"
                  icon={Snowflake}
                  onClick={unfrozen.length > 0 ? freeze : thaw}
                >
                  {unfrozen.length > 0 ? "Freeze descriptions on A" : "Unfreeze A"}
                </Button>
              </Tooltip>
            )}
            <Button
              variant="ghost"
              size="sm"
              onClick={() => leaveOut(without.length > 0 ? [] : tools.map(({ name }) => name))}
            >
              {without.length > 0 ? "Choose all" : "Choose none"}
            </Button>
          </>
        )}
      </div>
      {chosen && view && tools?.length === 0 && (
        <p className="flex items-center gap-2 pl-6 text-faint">
          {view.status === "connected" ? "It lists no tools." : "Its tools are known once it has connected."}
          {view.status !== "connected" && (
            <Button size="sm" icon={Plug} onClick={() => connect(server)}>
              Connect
            </Button>
          )}
        </p>
      )}
      {chosen && (
        <ul className="pl-6">
          {matching.slice(0, mostRows).map((tool) => (
            <ToolRow
              key={tool.name}
              server={server}
              tool={tool}
              sides={setup.sides}
              checked={!without.includes(tool.name)}
              onCheck={(on) =>
                leaveOut(on ? without.filter((name) => name !== tool.name) : [...without, tool.name])
              }
              onDescribe={describe}
            />
          ))}
          {matching.length > mostRows && (
            <li className="py-1 text-faint">Filter to see the other {matching.length - mostRows}.</li>
          )}
        </ul>
      )}
    </section>
  );
}

interface ToolRowProps {
  server: string;
  tool: ChatTool;
  sides: ChatSetup["sides"];
  checked: boolean;
  onCheck: (on: boolean) => void;
  onDescribe: (side: number, descriptions: Descriptions) => void;
}

function ToolRow({ server, tool, sides, checked, onCheck, onDescribe }: ToolRowProps) {
  const { name, description, readOnly } = tool;
  const [open, setOpen] = useState(false);
  const owns = sides.map(({ descriptions }) =>
    descriptions.find((one) => one.server === server && one.tool === name),
  );
  const differs = owns.some((own) => own && own.text !== description);
  return (
    <li>
      <div className="flex h-7 items-center gap-2">
        <Checkbox
          className="min-w-0 max-w-1/2 shrink-0"
          checked={checked}
          onChange={onCheck}
          label={<Visible className="mono truncate" title={name} text={name} />}
        />
        <Visible className="min-w-0 flex-1 truncate text-faint text-sm" text={description.slice(0, 200)} />
        {differs && <Badge tone="accent">differs</Badge>}
        {!readOnly && <Badge>asks first</Badge>}
        <Button
          variant="ghost"
          size="sm"
          icon={Pencil}
          aria-label={`Description of ${name}`}
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          Description
        </Button>
      </div>
      {open && (
        <div className="flex gap-3 pb-2 pl-6">
          {sides.map(({ descriptions }, at) => {
            const rest = descriptions.filter((one) => one !== owns[at]);
            const side = sides.length > 1 ? sideName(at) : "The model";
            return (
              <div key={side} className="min-w-0 flex-1">
                <p className="flex h-7 items-center justify-between text-faint text-sm">
                  {side} gets {owns[at] ? "this text" : "the server's text"}
                  {owns[at] && (
                    <Button variant="ghost" size="sm" icon={Undo2} onClick={() => onDescribe(at, rest)}>
                      Use the server's
                    </Button>
                  )}
                </p>
                <Textarea
                  rows={4}
                  aria-label={`What ${side} is told of ${name}`}
                  value={owns[at]?.text ?? description}
                  onChange={(text) => onDescribe(at, [...rest, { server, tool: name, text }])}
                />
              </div>
            );
          })}
        </div>
      )}
    </li>
  );
}
