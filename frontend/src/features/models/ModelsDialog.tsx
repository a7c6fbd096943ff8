import { Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, type Model } from "@/api";
import { useAction } from "@/state/actions";
import { followRename, showModels, useModels, useModelsDialog } from "@/state/models";
import { Button, Dialog, toastError, Visible } from "@/ui";
import { ModelForm } from "./ModelForm";
import { type Preset, Presets } from "./Presets";

const close = () => useModelsDialog.setState({ open: undefined });

/** Adds, edits and removes models. Mounted once. */
export function ModelsDialog() {
  const { open } = useModelsDialog();
  useAction("models", () => showModels());
  return open && <Models onAdded={open.onAdded} />;
}

function Models({ onAdded }: { onAdded?: (name: string) => void }) {
  const models = useModels() ?? [];
  const [form, setForm] = useState<{ preset: Preset; saved?: Model; first?: string }>();
  const edit = (saved: Model) =>
    setForm({ saved, first: models[0]?.name, preset: { ...saved, label: saved.name } });
  const onSaved = (name: string) => {
    if (form?.saved && form.saved.name !== name)
      followRename(form.saved.name, name, form.first ?? name).catch(toastError);
    if (form?.saved || !onAdded) return;
    onAdded(name);
    close();
  };
  if (form)
    return (
      <ModelForm
        preset={form.preset}
        saved={form.saved}
        onSaved={onSaved}
        onClose={() => setForm(undefined)}
      />
    );
  return (
    <Dialog title="Models" wide onClose={close}>
      <div className="flex flex-col gap-3 overflow-y-auto px-5 pt-1 pb-5">
        {models.length > 0 && (
          <ul aria-label="Saved models" className="divide-y border-y">
            {models.map((model) => (
              <Row key={model.name} model={model} onEdit={() => edit(model)} />
            ))}
          </ul>
        )}
        <h2 className="font-medium">Add a model</h2>
        <Presets onChoose={(preset) => setForm({ preset })} />
      </div>
    </Dialog>
  );
}

function Row({ model: { name, id, url, key }, onEdit }: { model: Model; onEdit: () => void }) {
  const [asking, setAsking] = useState(false);
  return (
    <li className="flex items-center gap-1 py-1.5">
      <div className="min-w-0 flex-1">
        <Visible as="p" className="truncate font-medium" text={name} />
        {asking ? (
          <p className="text-danger text-sm">Remove it{key && " and its key"}? Its chats stay.</p>
        ) : (
          <Visible as="p" className="mono truncate text-faint" title={id} text={`${id} at ${url}`} />
        )}
      </div>
      {asking ? (
        <>
          <Button size="sm" className="text-danger!" onClick={() => api.RemoveModel(name).catch(toastError)}>
            Remove
          </Button>
          <Button size="sm" variant="ghost" onClick={() => setAsking(false)}>
            Keep
          </Button>
        </>
      ) : (
        <>
          <Button size="sm" variant="ghost" icon={Pencil} aria-label={`Edit ${name}`} onClick={onEdit}>
            Edit
          </Button>
          <Button
            size="sm"
            variant="ghost"
            icon={Trash2}
            aria-label={`Remove ${name}`}
            onClick={() => setAsking(true)}
          >
            Remove
          </Button>
        </>
      )}
    </li>
  );
}
