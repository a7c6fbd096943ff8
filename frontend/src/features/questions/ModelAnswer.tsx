import { ChevronDown, LoaderCircle, Sparkles, Undo2 } from "lucide-react";
import { useEffect, useRef } from "react";
import { useModels } from "@/state/models";
import { Button, formatDuration, formatNumber, Menu, toastError, Warning } from "@/ui";
import { forgetSampling, startSampling, stopSampling, useSampling } from "./sampling";
import { isModels, restored, type SamplingDraft, withSample } from "./samplingDraft";

/** Has a saved model write the reply. With no model there is no button. */
export function AskModel({ questionId }: { questionId: number }) {
  const models = useModels() ?? [];
  const sampling = useSampling(questionId);
  const items = models.map(({ name }) => ({ label: name, onSelect: () => startSampling(questionId, name) }));
  const [first] = items;
  const isAsking = sampling && !sampling.failure;
  if (!first) return null;
  if (items.length === 1) {
    return (
      <Button
        icon={Sparkles}
        title={first.label}
        className="ml-auto max-w-52 [&>svg]:shrink-0"
        disabled={isAsking}
        onClick={first.onSelect}
      >
        <span className="truncate">Answer with {first.label}</span>
      </Button>
    );
  }
  return (
    <Menu items={items}>
      <Button icon={Sparkles} className="ml-auto" disabled={isAsking}>
        Answer with a model
        <ChevronDown size={12} aria-hidden />
      </Button>
    </Menu>
  );
}

interface ModelAnswerProps {
  questionId: number;
  draft: SamplingDraft;
  onChange: (draft: SamplingDraft) => void;
}

const endings: Record<string, string> = {
  cutOff: "The reply was cut off at the limit of tokens.",
  refused: "The model refused to answer.",
};

/** Puts a model's reply in the form, for the user to send or edit, and says how it came about. */
export function ModelAnswer({ questionId, draft, onChange }: ModelAnswerProps) {
  const sampling = useSampling(questionId);
  const notes = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!sampling?.sample) return;
    forgetSampling(questionId);
    onChange(withSample(draft, sampling.model, sampling.sample));
  });
  // The button is always in view, and what it leads to may not be.
  useEffect(() => {
    if (sampling) notes.current?.scrollIntoView({ block: "nearest" });
  }, [sampling]);
  const { filled, replaced } = draft;
  if (!sampling && !filled && !replaced) return null;

  const failure = sampling?.failure;
  const ending = !sampling && filled && isModels(draft) && endings[filled.sample.ending];
  return (
    <div ref={notes} className="-mb-1.5 flex scroll-mb-32 flex-col gap-1.5">
      {failure && (
        <Warning
          role="alert"
          text={`${sampling.model} gave no reply: ${failure.message}\n${failure.hint ?? ""}`}
        />
      )}
      {ending && <Warning text={ending} />}
      <div className="flex min-h-6 items-center gap-1.5 text-faint text-sm empty:hidden">
        {sampling && !failure ? (
          <>
            <LoaderCircle size={12} aria-hidden className="shrink-0 motion-safe:animate-spin" />
            <span className="mr-auto truncate">Asking {sampling.model}…</span>
            <Button size="sm" variant="ghost" onClick={() => stopSampling(questionId).catch(toastError)}>
              Stop
            </Button>
          </>
        ) : (
          <>
            <Cost draft={draft} />
            {replaced && (
              <Button
                size="sm"
                variant="ghost"
                icon={Undo2}
                className="ml-auto"
                onClick={() => onChange(restored(draft))}
              >
                Restore my reply
              </Button>
            )}
          </>
        )}
      </div>
    </div>
  );
}

function Cost({ draft }: { draft: SamplingDraft }) {
  if (!draft.filled) return null;
  const { model, sample } = draft.filled;
  const about = sample.usage.isEstimated ? "about " : "";
  const tokens = `${about}${formatNumber(sample.usage.input)} tokens in, ${formatNumber(sample.usage.output)} out`;
  return (
    <>
      <span title={model} className="truncate">
        {isModels(draft) ? model : `Edited from ${model}`}
      </span>
      <span className="shrink-0">{`· ${tokens} · ${formatDuration(sample.ms)}`}</span>
    </>
  );
}
