import type { Server } from "@/api";
import { PathInput } from "./ConnectionSettings";
import { Row } from "./FormRows";
import { SealedInput } from "./SealedInput";

interface OriginSettingsProps {
  server: Server;
  savedAs: string;
  onChange: (changes: Partial<Server>) => void;
}

/** The settings that come with an imported config: where its paths start, and the gaps that it left. */
export function OriginSettings({ server: { folder, inputs }, savedAs, onChange }: OriginSettingsProps) {
  return (
    <>
      <Row label="Base folder">
        <PathInput
          folder
          label="Base folder"
          placeholder={`Where relative paths and \${workspaceFolder} start`}
          value={folder}
          onChange={(folder) => onChange({ folder })}
        />
      </Row>
      {inputs.length > 0 && (
        <Row label="Inputs">
          <div className="grid grid-cols-[144px_minmax(0,1fr)] items-center gap-1.5">
            {inputs.map((input, at) => (
              <div key={input.placeholder} className="contents">
                <span title={input.placeholder} className="mono truncate">
                  {input.name}
                </span>
                <SealedInput
                  label={`Input ${input.name}`}
                  placeholder="Asked for when the server starts"
                  savedAs={savedAs}
                  value={input.value}
                  onChange={(value) => onChange({ inputs: inputs.with(at, { ...input, value }) })}
                />
                {input.description && (
                  <p className="col-start-2 -mt-0.5 text-faint text-sm wrap-anywhere">{input.description}</p>
                )}
              </div>
            ))}
          </div>
        </Row>
      )}
    </>
  );
}
