import { type FormEvent, useEffect, useState } from "react";
import { api } from "@/api";
import type { PassphrasePrompt } from "@/state/passphrase";
import { Button, cx, Dialog, errorMessage, Input, sentenceCase, toastError } from "@/ui";

export function PassphraseDialog({ prompt }: { prompt: PassphrasePrompt }) {
  const [exists, setExists] = useState<boolean>();
  useEffect(() => {
    api.HasPassphrase().then(setExists, (error) => {
      toastError(error);
      prompt.settle(false);
    });
  }, [prompt]);
  return exists !== undefined && <PassphraseForm {...prompt} isNew={!exists} />;
}

function PassphraseForm({ reason, waysOut, settle, isNew }: PassphrasePrompt & { isNew: boolean }) {
  const [passphrase, setPassphrase] = useState("");
  const [repeated, setRepeated] = useState("");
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
    if (isNew && repeated !== passphrase) setRefusal("The two passphrases differ.");
    else void attempt(() => api.Unlock(passphrase));
  };

  return (
    <Dialog
      title="Secrets need a passphrase"
      edited={passphrase !== "" || repeated !== ""}
      onClose={() => settle(false)}
    >
      <div className="flex flex-col gap-3 overflow-y-auto px-5 pb-5">
        <p className={`text-muted wrap-anywhere ${sentenceCase(cause)}`}>{cause}</p>
        <form onSubmit={unlock} className={cx("flex gap-2", isNew && "flex-col")}>
          <Input
            type="password"
            aria-label="Passphrase"
            placeholder={isNew ? "New passphrase" : "Passphrase"}
            aria-invalid={refusal !== ""}
            value={passphrase}
            onChange={setPassphrase}
          />
          {isNew && (
            <Input
              type="password"
              aria-label="The same again"
              placeholder="The same again"
              aria-invalid={refusal !== ""}
              value={repeated}
              onChange={setRepeated}
            />
          )}
          <Button type="submit" variant="primary" disabled={passphrase === ""}>
            {isNew ? "Set passphrase" : "Unlock"}
          </Button>
        </form>
        {isNew && (
          <p className="-mt-1 text-faint text-sm">
            It seals your secrets, and cannot be recovered. Other settings are saved as they are.
          </p>
        )}
        {refusal && (
          <p role="alert" className={`text-danger ${sentenceCase(refusal)}`}>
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
