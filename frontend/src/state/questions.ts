import { api, type Question } from "@/api";
import { toastError } from "@/ui";
import { placeOfCall } from "./kinds";
import { useLive } from "./live";
import { keepTab, openTab, serverPlace } from "./tabs";

const none: Question[] = [];

/** The open questions of every server. */
export function useQuestions(): Question[] {
  return useLive(["questions"], api.Questions, { topic: "questions" }).data ?? none;
}

/** Opens the call that is asking, or the server's overview when no call is. */
export function goToQuestion({ server, callId }: Question) {
  if (!callId) return void openTab(serverPlace(server));
  api.Call(callId).then(({ summary }) => keepTab(openTab(placeOfCall(summary)), { callId }), toastError);
}
