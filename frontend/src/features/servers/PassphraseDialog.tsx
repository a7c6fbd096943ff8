import { type FormEvent, useState } from "react";
import { api } from "@/api";
import type { PassphrasePrompt } from "@/state/passphrase";
import { Button, Dialog, errorMessage, Input } from "@/ui";

export function PassphraseDialog({ prompt: { reason, waysOut, settle } }: { prompt: PassphrasePrompt }) {
  const [passphrase, setPassphrase] = useState("");
  const [refusal, setRefusal] = useState("");
  // Later lines name the ways out as command-line flags; here they are buttons.
  const [cause] = reason.split("\n");

  const attempt = async (step: () => unknown) => {
    try {
      await step();
      settle(true);
    } catch (error) {
      setRefusal(errorMessage(error));
    }
  };
  const unlock = (event: FormEvent) => {
    event.preventDefault();
    void attempt(() => api.Unlock(passphrase));
  };

  return (
    <Dialog title="Secrets need a passphrase" onClose={() => settle(false)}>
      <div className="flex flex-col gap-3 overflow-y-auto px-5 pb-5">
        <p className="text-muted wrap-anywhere first-letter:uppercase">{cause}</p>
        <form onSubmit={unlock} className="flex gap-2">
          <Input
            type="password"
            aria-label="Passphrase"
            placeholder="Passphrase"
            aria-invalid={refusal !== ""}
            value={passphrase}
            onChange={(event) => setPassphrase(event.target.value)}
          />
          <Button type="submit" variant="primary" disabled={passphrase === ""}>
            Unlock
          </Button>
        </form>
        <p className="-mt-1 text-faint text-sm">
          The first passphrase that you enter becomes the key. It cannot be recovered.
        </p>
        {refusal && (
          <p role="alert" className="text-danger first-letter:uppercase">
            {refusal}
          </p>
        )}
        {waysOut.length > 0 && (
          <div className="mt-2 flex flex-col border-t pt-3">
            <p className="mb-1 text-faint text-sm">Or go on without one</p>
            {waysOut.map(({ label, detail, choose }) => (
              <Choice key={label} label={label} detail={detail} onClick={() => attempt(choose)} />
            ))}
            <Choice
              label="Use a variable"
              detail={`Go back and write \${NAME} for the value. It is read when the server connects.`}
              onClick={() => settle(false)}
            />
          </div>
        )}
      </div>
    </Dialog>
  );
}

function Choice({ label, detail, onClick }: { label: string; detail: string; onClick: () => void }) {
  return (
    <button
      type="button"
      onClick={onClick}
      className="-mx-2 flex flex-col rounded-md px-2 py-1.5 text-left hover:bg-selected"
    >
      <span className="font-medium">{label}</span>
      <span className="text-faint text-sm">{detail}</span>
    </button>
  );
}
