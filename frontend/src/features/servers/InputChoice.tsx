import type { Server } from "@/api";
import { type InputProps, Options, Select } from "@/ui";

type InputChoiceProps = InputProps<"select"> & { input: Server["inputs"][number]; value: string };

/** The menu of an input that has choices. A value that is none of them, such as a mask, stays on it. */
export function InputChoice({ input, ...rest }: InputChoiceProps) {
  const choices = new Set([...(input.choices ?? []), input.value].filter(Boolean));
  return (
    <Select {...rest}>
      <option value="">{input.optional ? "None" : "Choose…"}</option>
      <Options entries={[...choices].map((choice) => [choice, choice])} />
    </Select>
  );
}
