import { cx } from "@/ui";
import { hasLineBreak } from "@/ui/textEdits";
import { PathInput } from "./ConnectionSettings";
import { Row, type RowsProps } from "./FormRows";
import { InputChoice } from "./InputChoice";
import { SealedInput } from "./SealedInput";

/** The settings that come with an imported config: where its paths start, and the gaps that it left. */
export function OriginSettings({ server: { folder, inputs }, onChange }: RowsProps) {
  const answer = (at: number, value: string) =>
    onChange({
      inputs: inputs.map((input, place) => (place === at ? { ...input, value, offered: false } : input)),
    });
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
          <div className="grid grid-cols-[144px_minmax(0,1fr)] items-start gap-1.5">
            {inputs.map((input, at) => (
              <div key={input.placeholder} className="contents">
                <span title={input.placeholder} className="mono truncate leading-7">
                  {input.name}
                </span>
                {input.choices?.length ? (
                  <InputChoice
                    aria-label={`Input ${input.name}`}
                    input={input}
                    value={input.value}
                    onChange={(value) => answer(at, value)}
                  />
                ) : (
                  <SealedInput
                    label={`Input ${input.name}`}
                    placeholder={input.optional ? "Optional" : "Asked for when the server starts"}
                    className={cx(hasLineBreak(input.value) && "col-span-2")}
                    value={input.value}
                    onChange={(value) => answer(at, value)}
                  />
                )}
                {input.description && (
                  <p
                    className={cx(
                      "-mt-0.5 text-faint text-sm wrap-anywhere",
                      hasLineBreak(input.value) ? "col-span-2" : "col-start-2",
                    )}
                  >
                    {input.description}
                  </p>
                )}
              </div>
            ))}
          </div>
        </Row>
      )}
    </>
  );
}
