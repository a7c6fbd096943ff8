import { useEffect, useState } from "react";
import type { Problem } from "@/api";
import { errorMessage } from "@/ui";

const pauseMs = 150;

/** The problems of a draft, asked for once typing pauses. `validate` must keep its identity between renders. */
export function useProblems(validate: (json: string) => Promise<Problem[]>, json: string): Problem[] {
  const [problems, setProblems] = useState<Problem[]>([]);
  useEffect(() => {
    let current = true;
    const timer = setTimeout(async () => {
      const found = await validate(json).catch((error) => [
        { pointer: "", message: `Not checked: ${errorMessage(error)}` },
      ]);
      if (current) setProblems(found);
    }, pauseMs);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [validate, json]);
  return problems;
}
