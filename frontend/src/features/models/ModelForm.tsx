import { List, LoaderCircle } from "lucide-react";
import { type ReactNode, type SyntheticEvent, useEffect, useState } from "react";
import type { Model } from "@/api";
import {
  Button,
  Dialog,
  DialogFooter,
  FailurePanel,
  Input,
  Options,
  Select,
  ShowWireLog,
  Visible,
} from "@/ui";
import { isMask } from "@/widgets/exact-text/masks";
import type { Preset } from "./Presets";
import { useModelWork } from "./useModelWork";

const apis: [Model["api"], string][] = [
  ["openai", "Chat Completions"],
  ["anthropic", "Anthropic Messages"],
  ["gemini", "Gemini"],
];

interface ModelFormProps {
  preset: Preset;
  /** The model to edit. */
  saved?: Model;
  onSaved?: (name: string) => void;
  onClose: () => void;
}

export function ModelForm({ preset, saved, onSaved, onClose }: ModelFormProps) {
  const [first] = useState<Model>(saved ?? { name: "", api: preset.api, url: preset.url, id: "", key: "" });
  const [model, setModel] = useState(first);
  const work = useModelWork(saved?.name ?? "", (name) => {
    onSaved?.(name);
    onClose();
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: once, for the click on the preset.
  useEffect(() => void (preset.isLocal && work.list(first)), []);

  const change = (changes: Partial<Model>) => {
    setModel({ ...model, ...changes });
    work.forget({ alsoIds: "url" in changes || "api" in changes });
  };
  const pick = (id: string) => {
    setModel({ ...model, id });
    void work.tryAndSave({ ...model, id });
  };
  // An empty address would stand for the vendor's, which nobody has asked for.
  const hasAddress = model.url.trim() !== "";
  const submit = (event: SyntheticEvent) => {
    event.preventDefault();
    if (hasAddress && !work.doing) void (model.id.trim() ? work.tryAndSave(model) : work.list(model));
  };
  const title = preset.url ? `Add a model from ${preset.label}` : "Add a model";
  const edited = (["name", "url", "key"] as const).some((field) => model[field] !== first[field]);

  return (
    <Dialog title={saved ? `Edit ${saved.name}` : title} wide edited={edited} onClose={onClose}>
      <form onSubmit={submit} className="flex min-h-0 flex-col">
        <div className="flex flex-col gap-3 overflow-y-auto px-5 pt-1 pb-4">
          <div className="grid grid-cols-[1fr_11rem] gap-3">
            <Field label="Address">
              <Input
                className="mono"
                placeholder="https://llm.example.com/v1"
                value={model.url}
                onChange={(url) => change({ url })}
              />
            </Field>
            <Field label="API">
              <Select value={model.api} onChange={(api) => change({ api: api as Model["api"] })}>
                <Options entries={apis} />
              </Select>
            </Field>
          </div>
          <KeyField value={model.key} variable={preset.variable} onChange={(key) => change({ key })} />
          <div className="grid grid-cols-[1fr_11rem] gap-3">
            <div className="flex items-end gap-2">
              <Field label="Model">
                <Input
                  className="mono"
                  autoFocus={preset.isLocal}
                  placeholder={work.ids?.length ? "Pick one below, or type" : "Its id"}
                  value={model.id}
                  onChange={(id) => change({ id })}
                />
              </Field>
              <Button icon={List} disabled={!hasAddress} onClick={() => work.list(model)}>
                List models
              </Button>
            </div>
            <Field label="Name">
              <Input placeholder="After its id" value={model.name} onChange={(name) => change({ name })} />
            </Field>
          </div>
          {work.ids && <Offered ids={work.ids} typed={model.id} onPick={pick} />}
          {work.failure && (
            // A model's requests are not in the wire log.
            <ShowWireLog value={undefined}>
              <FailurePanel failure={work.failure} />
            </ShowWireLog>
          )}
        </div>
        <DialogFooter refusal={work.refusal}>
          <p role="status" className="flex min-w-0 flex-1 items-center gap-2 text-muted">
            {work.doing && (
              <LoaderCircle size={14} aria-hidden className="shrink-0 animate-spin text-accent" />
            )}
            <Visible className="truncate" text={work.doing} />
          </p>
          {(saved || (work.failure && work.mayInsist)) && (
            <Button variant="ghost" disabled={!hasAddress} onClick={() => work.save(model)}>
              Save without trying
            </Button>
          )}
          <Button type="submit" variant="primary" disabled={!hasAddress || Boolean(work.doing)}>
            {model.id.trim() ? "Try and save" : "Continue"}
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}

function Field({ label, children }: { label: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is its child.
    <label className="flex min-w-0 flex-1 flex-col gap-1">
      <span className="font-medium text-sm">{label}</span>
      {children}
    </label>
  );
}

function KeyField(props: { value: string; variable?: string; onChange: (key: string) => void }) {
  const { value, variable, onChange } = props;
  const isSaved = isMask(value);
  return (
    <div className="flex flex-col gap-1">
      <div className="flex items-end gap-2">
        <Field label="Key">
          <Input
            className="mono"
            autoFocus={Boolean(variable)}
            type={value.startsWith("$") ? "text" : "password"}
            placeholder={isSaved ? "Saved. Typing replaces it" : variable ? "" : "None"}
            value={isSaved ? "" : value}
            onChange={onChange}
          />
        </Field>
        {isSaved && <Button onClick={() => onChange("")}>Use no key</Button>}
      </div>
      <p className="text-faint text-sm">
        A key is stored encrypted. To read it from the environment instead, write{" "}
        <code className="mono">{`\${${variable ?? "MY_API_KEY"}}`}</code>.
      </p>
    </div>
  );
}

function Offered({ ids, typed, onPick }: { ids: string[]; typed: string; onPick: (id: string) => void }) {
  const wanted = ids.includes(typed) ? "" : typed.trim().toLowerCase();
  const matching = [...new Set(ids)].filter((id) => id.toLowerCase().includes(wanted));
  if (matching.length === 0) {
    return (
      <p className="text-faint">
        {ids.length === 0
          ? "This address lists no models. Load one there and list again, or type its id."
          : "No listed model has that in its id. It can still be tried."}
      </p>
    );
  }
  return (
    <ul
      aria-label="Models at this address"
      className="max-h-44 shrink-0 overflow-y-auto rounded-md border p-1"
    >
      {matching.map((id) => (
        <li key={id}>
          <button
            type="button"
            title={id}
            aria-current={id === typed || undefined}
            onClick={() => onPick(id)}
            className="flex h-7 w-full items-center rounded px-2 text-left hover:bg-hover aria-[current]:bg-selected"
          >
            <Visible className="mono truncate" text={id} />
          </button>
        </li>
      ))}
    </ul>
  );
}
