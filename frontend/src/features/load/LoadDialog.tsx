import { TriangleAlert } from "lucide-react";
import { useEffect, useId, useState } from "react";
import { type LoadOffer, startLoad, useLoad, withdrawOutdatedOffer } from "@/state/load";
import { Button, Checkbox, Dialog, DialogFooter, formatCount, Input, useSubmit, Visible } from "@/ui";
import { readCount } from "./counts";

const LONGEST_SHOWN = 4000;

const close = () => useLoad.setState({ offer: undefined });

function CountField(props: { label: string; hint: string; text: string; onChange: (text: string) => void }) {
  const id = useId();
  const { problem } = readCount(props.text);
  return (
    <div className="flex flex-1 flex-col gap-1">
      <label htmlFor={id} className="flex items-baseline gap-2 font-medium">
        {props.label}
        <span className="font-normal text-faint text-sm">{props.hint}</span>
      </label>
      <Input
        id={id}
        inputMode="numeric"
        className="tabular-nums"
        value={props.text}
        aria-invalid={Boolean(problem)}
        aria-describedby={`${id}problem`}
        onChange={props.onChange}
      />
      <p id={`${id}problem`} aria-live="polite" className="text-danger text-sm empty:hidden">
        {problem}
      </p>
    </div>
  );
}

function PlanDialog({ offer }: { offer: LoadOffer }) {
  const { request, definition } = offer;
  const last = useLoad((state) => state.plan);
  const [callsText, setCalls] = useState(String(last.calls));
  const [concurrencyText, setConcurrency] = useState(String(last.concurrency));
  // Consent is to one count, so another count needs it again.
  const [agreedTo, setAgreedTo] = useState<number>();
  useEffect(withdrawOutdatedOffer, []);
  const plan = { calls: readCount(callsText).count, concurrency: readCount(concurrencyText).count };
  const readOnly = definition?.hints.includes("read-only");
  const { submit, busy, refusal } = useSubmit(() => startLoad(offer, plan));
  const ready = plan.calls > 0 && plan.concurrency > 0 && (readOnly || agreedTo === plan.calls) && !busy;
  const edited = plan.calls !== last.calls || plan.concurrency !== last.concurrency;
  return (
    <Dialog title={`Load test ${request.name}`} edited={edited} onClose={close}>
      <form onSubmit={submit} className="flex min-h-0 flex-col">
        <div className="flex min-h-0 flex-col gap-4 overflow-y-auto px-5 pb-4">
          <p className="text-muted wrap-anywhere">
            Repeats this call on a second connection to {request.server}. The history keeps one summary.
          </p>
          <pre className="mono max-h-28 shrink-0 overflow-auto whitespace-pre-wrap rounded-md border bg-panel px-3 py-2 wrap-anywhere">
            {request.arguments.slice(0, LONGEST_SHOWN) || "{}"}
            {request.arguments.length > LONGEST_SHOWN && "…"}
          </pre>
          <div className="flex gap-3">
            <CountField label="Calls" hint="in all" text={callsText} onChange={setCalls} />
            <CountField label="Concurrency" hint="at once" text={concurrencyText} onChange={setConcurrency} />
          </div>
          {!readOnly && (
            <div className="flex flex-col gap-1.5 rounded-md bg-warn-soft px-3 py-2.5">
              <p className="flex gap-2 text-warn">
                <TriangleAlert size={14} aria-hidden className="mx-px mt-[3px] shrink-0" />
                {definition?.hints.includes("destructive")
                  ? "This tool is marked destructive, and every call really runs."
                  : "This tool is not marked read-only, and every call really runs."}
              </p>
              <Checkbox
                checked={agreedTo === plan.calls}
                onChange={(checked) => setAgreedTo(checked ? plan.calls : undefined)}
                label={
                  <span className="min-w-0 wrap-anywhere">
                    Run <Visible className="mono" text={request.name} />{" "}
                    {plan.calls > 0 ? formatCount(plan.calls, "time") : "repeatedly"}
                  </span>
                }
              />
            </div>
          )}
        </div>
        <DialogFooter refusal={refusal}>
          <Button onClick={close}>Cancel</Button>
          <Button variant="primary" type="submit" disabled={!ready}>
            Make {plan.calls > 0 ? formatCount(plan.calls, "call") : "calls"}
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}

export function LoadDialog() {
  const offer = useLoad((state) => state.offer);
  return offer ? <PlanDialog offer={offer} /> : null;
}
