import { api, type ChatSetup } from "@/api";
import { chatPlace, chooseSetup, parseSetup } from "@/state/chats";
import { currentDraft, loadDraft, setDraft } from "@/state/drafts";
import { withPassphrase } from "@/state/passphrase";
import { carryNoEarlierReplies } from "@/state/replies";
import { saveNow } from "@/state/saving";
import { currentServer } from "@/state/servers";
import { withServer } from "@/state/starting";
import { moveTab, type Place, placeId } from "@/state/tabs";

/** Gives the chat's id, or undefined if the user gave up at a server's approval or at the passphrase. */
async function start(prompt: Parameters<typeof api.StartChat>[0]) {
  for (const { server } of prompt.setup.servers) {
    if (!currentServer(server))
      throw new Error(`The server ${server} is gone. Take it out of this chat under Tools.`);
    if (!(await withServer(server, async () => true))) return undefined;
  }
  return withPassphrase(() => api.StartChat(prompt));
}

export const askAgain = (chatId: number, setup: ChatSetup) => start({ chatId, setup, text: "", again: true });

/** Sends what is typed at a place. It stays there until it is stored in its chat, and so does what is typed meanwhile. */
export async function send(place: Place, chatId: number, setup: ChatSetup) {
  const text = currentDraft(place) ?? "";
  const id = await start({ chatId, setup, text, again: false });
  if (!id) return;
  carryNoEarlierReplies();
  const begun = chatPlace(id);
  await loadDraft(begun);
  const typed = currentDraft(place) ?? "";
  setDraft(place, "", "arguments");
  setDraft(begun, typed.startsWith(text) ? typed.slice(text.length) : typed, "arguments");
  if (id !== chatId) {
    const { spareSide } = parseSetup(currentDraft(place, "meta"));
    chooseSetup(begun, { ...setup, spareSide });
    // The next chat starts with this one's model and tools, and with none of its experiments.
    const sides = setup.sides.slice(0, 1).map(({ model }) => ({ model, descriptions: [] }));
    setDraft(place, JSON.stringify({ servers: setup.servers, sides }), "meta");
    moveTab(placeId(place), begun);
  }
  await saveNow();
}
