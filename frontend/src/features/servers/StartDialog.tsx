import { useId, useRef, useState } from "react";
import { api, type Prerequisites } from "@/api";
import { storeServer } from "@/state/serverActions";
import { refreshServers } from "@/state/servers";
import type { StartPrompt } from "@/state/starting";
import { Button, Dialog, DialogFooter, GrowingText, Part, PartList, useSubmit } from "@/ui";
import { keepMasksWhole } from "@/widgets/exact-text/masks";
import { SecretBox, type SecretBoxProps } from "@/widgets/exact-text/SecretBox";
import { InputChoice } from "./InputChoice";

/** Asks whether to start an imported server, and for the inputs that are still open. */
export function StartDialog({ prompt }: { prompt: StartPrompt }) {
  const { definition, revision, unapproved, gaps, settle } = prompt;
  const [values, setValues] = useState(() => gaps.map(({ input }) => input.value));
  const local = definition.transport === "stdio";

  const { submit, refusal } = useSubmit(async () => {
    if (unapproved) await api.Approve(definition);
    if (gaps.length > 0) {
      const given = gaps.map(({ input }, at) => ({ ...input, value: values[at] ?? "", offered: false }));
      const others = definition.inputs.filter(
        (old) => !given.some((input) => input.placeholder === old.placeholder),
      );
      const filled = { ...definition, inputs: [...others, ...given] };
      if (!(await storeServer(filled, definition.name, revision))) return;
    }
    await refreshServers();
    settle(true);
  });

  return (
    <Dialog
      title={
        unapproved ? `${local ? "Start" : "Connect to"} ${definition.name}?` : `Set up ${definition.name}`
      }
      wide
      edited={gaps.some(({ input }, at) => input.value !== values[at])}
      onClose={() => settle(false)}
    >
      <form onSubmit={submit} className="flex min-h-0 flex-col">
        <div className="flex flex-col gap-4 overflow-y-auto px-5 pb-5">
          {unapproved ? (
            <Launch {...prompt} />
          ) : (
            <p className="text-muted">Its settings leave these for you to fill in.</p>
          )}
          {unapproved && gaps.length > 0 && <hr />}
          {gaps.map((gap, at) => (
            <GapField
              key={gap.input.placeholder}
              gap={gap}
              value={values[at] ?? ""}
              onChange={(value) => setValues(values.with(at, value))}
            />
          ))}
        </div>
        <DialogFooter refusal={refusal}>
          <p className="flex-1 text-faint text-sm">
            {gaps.length > 0
              ? "The values are saved with the server, and secrets are sealed."
              : "You are asked only once."}
          </p>
          <Button onClick={() => settle(false)}>Cancel</Button>
          <Button type="submit" variant="primary">
            {unapproved ? `Trust and ${local ? "start" : "connect"}` : "Save and continue"}
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}

function Launch({ definition, target, reads }: Prerequisites) {
  const { transport, cwd, folder, env, envFile, headers } = definition;
  const present = (text: string) => (text ? [text] : []);
  return (
    <>
      <p className="text-muted">
        {transport === "stdio"
          ? "This command was imported. It runs on your machine with your permissions, so start it only if you trust where it came from."
          : "This address was imported. Connecting sends it values from your machine, so go on only if you trust it."}
      </p>
      <pre className="mono shrink-0 rounded-md border bg-panel px-3 py-2 whitespace-pre-wrap wrap-anywhere">
        {target}
      </pre>
      <PartList>
        <Part label="Folder" words={present(cwd || folder)} />
        <Part label="Base folder" words={present(cwd && cwd !== folder ? folder : "")} />
        <Part label="Variables" words={env.map(({ name }) => name)} />
        <Part label="Headers" words={headers.map(({ name }) => name)} />
        <Part label="Reads" words={[...present(envFile), ...reads]} />
      </PartList>
    </>
  );
}

interface GapFieldProps {
  gap: Prerequisites["gaps"][number];
  value: string;
  onChange: (value: string) => void;
}

function GapField({ gap: { input, secret, sharedWith }, value, onChange }: GapFieldProps) {
  const id = useId();
  const Box = secret ? SecretBox : PlainBox;
  const control = { id, required: !input.optional, "aria-describedby": `${id}-about`, value, onChange };
  return (
    <div className="flex flex-col gap-1">
      <div className="flex items-baseline gap-2">
        <label htmlFor={id} className="mono font-medium wrap-anywhere">
          {input.name}
        </label>
        {input.optional && <span className="text-faint text-sm">Optional</span>}
      </div>
      {input.choices?.length ? <InputChoice input={input} {...control} /> : <Box {...control} />}
      <div id={`${id}-about`} className="text-faint text-sm wrap-anywhere empty:hidden">
        {input.description && <p>{input.description}</p>}
        {sharedWith.length > 0 && <p>Also for {sharedWith.join(", ")}</p>}
      </div>
    </div>
  );
}

type BoxProps = Pick<SecretBoxProps, "id" | "required" | "aria-describedby" | "value" | "onChange">;

function PlainBox(props: BoxProps) {
  const box = useRef<HTMLTextAreaElement>(null);
  return (
    <GrowingText
      {...props}
      ref={box}
      adjustEdit={keepMasksWhole}
      onEnter={() => box.current?.form?.requestSubmit()}
    />
  );
}
