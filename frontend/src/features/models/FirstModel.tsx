import { useState } from "react";
import { changeNewChatModels } from "@/state/chats";
import { toastError } from "@/ui";
import { ModelForm } from "./ModelForm";
import { type Preset, Presets } from "./Presets";

// It is added for this chat, which may still name a model that has been removed.
const choose = (name: string) => changeNewChatModels(name, () => name).catch(toastError);

/** What the playground is for, and the way to the model that it needs. */
export function FirstModel() {
  const [preset, setPreset] = useState<Preset>();
  return (
    <div className="flex min-h-0 flex-1 overflow-y-auto p-6">
      <section aria-label="Add a model" className="m-auto flex w-full max-w-140 flex-col gap-5">
        <div className="flex flex-col gap-1.5">
          <h1 className="font-semibold text-xl">See how a model uses your server</h1>
          <p className="text-muted">
            Chat with a model that has your tools, and see each call that it makes. Say where the model is.
            Nothing is contacted until you do, and chats are kept on this machine.
          </p>
        </div>
        <Presets onChoose={setPreset} />
      </section>
      {preset && <ModelForm preset={preset} onSaved={choose} onClose={() => setPreset(undefined)} />}
    </div>
  );
}
