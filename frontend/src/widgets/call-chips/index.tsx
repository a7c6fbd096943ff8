import { cx, Visible } from "@/ui";
import { membersOf, parseJson } from "@/widgets/schema-form";

interface CallChipsProps {
  tool: string;
  /** As the model wrote them, which may not be JSON. */
  args: string;
  /** With no argument, only the tool is expected. */
  onExpect: (argument?: string) => void;
}

const chip =
  "mono max-w-full truncate rounded bg-hover px-1.5 leading-5 hover:bg-accent-soft hover:text-accent";

/** A model's call, in which a click on the tool or on an argument expects it. */
export function CallChips({ tool, args, onExpect }: CallChipsProps) {
  const parsed = parseJson(args);
  return (
    <div className="flex min-w-0 flex-1 flex-wrap gap-1">
      <button
        type="button"
        aria-label={`Expect a call of ${tool}`}
        title="Expect this tool"
        className={cx(chip, "font-medium")}
        onClick={() => onExpect()}
      >
        <Visible text={tool} />
      </button>
      {membersOf(parsed).map(({ key, value }) => (
        <button
          key={key.value}
          type="button"
          aria-label={`Expect this ${key.value}`}
          title="Expect this tool, with this argument"
          className={cx(chip, "text-muted")}
          onClick={() => onExpect(key.value)}
        >
          <Visible
            text={`${key.value}: ${"text" in value ? value.text.slice(0, 200) : value.type === "array" ? "[…]" : "{…}"}`}
          />
        </button>
      ))}
      {!parsed && <Visible className="mono truncate text-muted leading-5" text={args.slice(0, 200)} />}
    </div>
  );
}
