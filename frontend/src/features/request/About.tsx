import type { Definition } from "@/api";
import { Warning } from "@/ui";
import { Description } from "@/widgets/description";

/** A definition's description, and what is wrong with it. */
export function About({ definition: { description, problems, rejected } }: { definition: Definition }) {
  return (
    <>
      {description && <Description text={description} />}
      {!rejected && problems.map((problem) => <Warning key={problem} text={problem} />)}
    </>
  );
}
