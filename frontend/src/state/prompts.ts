import type { StoreApi } from "zustand";

type PromptStore<Question, Answer> = StoreApi<{ prompt?: Question & { settle: (answer: Answer) => void } }>;

/** Shows a prompt and waits for its answer. One that was on show gives way, and is answered with `givenUp`. */
export function showPrompt<Question, Answer>(
  store: PromptStore<Question, Answer>,
  question: Question,
  givenUp: Answer,
): Promise<Answer> {
  store.getState().prompt?.settle(givenUp);
  return new Promise((resolve) => {
    const settle = (answer: Answer) => {
      // A late answer must not close the prompt that has taken this one's place.
      if (store.getState().prompt?.settle === settle) store.setState({ prompt: undefined });
      resolve(answer);
    };
    store.setState({ prompt: { ...question, settle } });
  });
}
