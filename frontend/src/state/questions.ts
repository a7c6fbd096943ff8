import { api, type Question } from "@/api";
import { toastError } from "@/ui";
import { openChat } from "./chats";
import { openFlow } from "./flows";
import { placeOfCall } from "./kinds";
import { useLive } from "./live";
import { keepTab, openTab, serverPlace } from "./tabs";

const none: Question[] = [];

/** The open questions of every server. */
export function useQuestions(): Question[] {
  return useLive(api.Questions, [], { topic: "questions" }).data ?? none;
}

/** Opens the call or the step that is asking, or the server's overview when no call is. */
export function goToQuestion({ server, callId }: Question) {
  if (!callId) return void openTab(serverPlace(server));
  openAsker(callId).catch(toastError);
}

async function openAsker(callId: number) {
  for (const { path, steps } of await api.FlowRuns()) {
    const step = steps.find(({ callIds }) => callIds.includes(callId));
    if (step) return openFlow(path, step.id);
  }
  const chat = (await api.BusyChats()).find(({ callIds }) => callIds.includes(callId));
  if (chat) return openChat(chat.id);
  const { summary } = await api.Call(callId);
  keepTab(openTab(placeOfCall(summary)), { callId });
}
