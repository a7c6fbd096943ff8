import { create } from "zustand";
import { api, type Question, type Sampled } from "@/api";
import { withPassphrase } from "@/state/passphrase";
import { errorMessage } from "@/ui";

/** A model that is writing a question's answer, until it has a sample or a failure. */
interface Sampling {
  model: string;
  sample?: Sampled["sample"];
  failure?: { message: string; hint?: string };
}

// By question, so that the model goes on while another tab is open.
const useSamplings = create<Record<number, Sampling | undefined>>(() => ({}));

export const useSampling = (id: number) => useSamplings((all) => all[id]);

export const forgetSampling = (id: number) => useSamplings.setState({ [id]: undefined });

export function forgetSamplingsExcept(open: Question[]) {
  useSamplings.setState((all) => Object.fromEntries(open.map(({ id }) => [id, all[id]])), true);
}

export async function startSampling(id: number, model: string) {
  const current = () => useSamplings.getState()[id];
  if (current() && !current()?.failure) return;
  const started = { model };
  useSamplings.setState({ [id]: started });
  const ended: Omit<Sampling, "model"> | undefined = await withPassphrase(() => api.Sample(id, model)).catch(
    (error) => ({ failure: { message: errorMessage(error) } }),
  );
  if (current() !== started) return;
  useSamplings.setState({ [id]: ended?.sample || ended?.failure ? { model, ...ended } : undefined });
}

export function stopSampling(id: number) {
  forgetSampling(id);
  return api.StopSample(id);
}
