import { FolderOpen, TriangleAlert } from "lucide-react";
import { api, type Server } from "@/api";
import { Checkbox, IconButton, Options, Select, toastError } from "@/ui";
import { revisions } from "./definition";
import { List, Row, type RowsProps } from "./FormRows";
import { HostSetting } from "./HostSetting";
import { SealedInput, type SealedInputProps } from "./SealedInput";

const levelsAboveDebug = ["info", "notice", "warning", "error", "critical", "alert", "emergency"];

export function ProtocolSettings({ server, onChange }: RowsProps) {
  return (
    <>
      <Row label="Revision">
        <div className="flex items-center gap-3">
          <Select
            aria-label="Revision"
            className="w-44 shrink-0"
            value={server.protocol}
            onChange={(protocol) => onChange({ protocol })}
          >
            <option value="">Latest in common</option>
            <Options entries={revisions.map((revision) => [revision, revision])} />
          </Select>
          {server.protocol && <span className="text-faint text-sm">Any other revision is an error.</span>}
        </div>
      </Row>
      <HostSetting value={server.as} onChange={(id) => onChange({ as: id || undefined })} />
      <Row label="Log level">
        <Select
          aria-label="Log level"
          className="w-44"
          value={server.logLevel === "debug" ? "" : server.logLevel}
          onChange={(logLevel) => onChange({ logLevel })}
        >
          <option value="">debug</option>
          <Options entries={levelsAboveDebug.map((level) => [level, level])} />
          <option value="off">Ask for no logs</option>
        </Select>
      </Row>
      <Row label="Roots">
        <List noun="Root" items={server.roots} blank="" onChange={(roots) => onChange({ roots })}>
          {(root, label, set) => (
            <PathInput
              folder
              label={label}
              placeholder="A folder or a file: URI"
              value={root}
              onChange={set}
            />
          )}
        </List>
      </Row>
    </>
  );
}

const tlsFiles = [
  { key: "caFile", label: "CA file", placeholder: "PEM, trusted besides the system's authorities" },
  { key: "certFile", label: "Client certificate", placeholder: "PEM, if the server asks for one" },
  { key: "keyFile", label: "Client key", placeholder: "PEM, unless it is in the certificate's file" },
] as const;

export function TlsSettings({ server: { tls }, onChange }: RowsProps) {
  const set = (changes: Partial<Server["tls"]>) => onChange({ tls: { ...tls, ...changes } });
  return (
    <>
      {tlsFiles.map(({ key, label, placeholder }) => (
        <Row key={key} label={label}>
          <PathInput
            label={label}
            placeholder={placeholder}
            value={tls[key]}
            onChange={(path) => set({ [key]: path })}
          />
        </Row>
      ))}
      <Row label="Verification">
        <div className="flex flex-col items-start">
          <Checkbox
            label="Skip verifying the server's certificate"
            className="h-7"
            checked={tls.skipVerify}
            onChange={(skipVerify) => set({ skipVerify })}
          />
          {tls.skipVerify && (
            <p role="note" className="flex gap-2 text-sm text-warn">
              <TriangleAlert size={14} aria-hidden className="mx-px mt-0.5 shrink-0" />
              Anyone between you and the server can pose as it, and read or change all that you send,
              credentials included. A CA file is the safe way to trust a private certificate.
            </p>
          )}
        </div>
      </Row>
    </>
  );
}

export function PathInput({ folder = false, ...input }: SealedInputProps & { folder?: boolean }) {
  const browse = (setPath: (path: string) => void) => (
    <IconButton
      icon={FolderOpen}
      label={`Browse for ${input.label}`}
      className="m-0.5"
      onClick={() => api.ChoosePath(input.label, folder).then((path) => path && setPath(path), toastError)}
    />
  );
  return <SealedInput {...input} action={browse} />;
}
