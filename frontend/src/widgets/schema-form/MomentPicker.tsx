import { CalendarDays, ChevronLeft, ChevronRight, Clock } from "lucide-react";
import { Popover } from "radix-ui";
import { type KeyboardEvent, useState } from "react";
import { Button, cx, IconButton, repeatable } from "@/ui";
import { addMonths, dayText, type Moment, momentText, monthOf, weeksOf, withDay } from "./moments";

interface PickerProps {
  format: Moment;
  name: string;
  text: string;
  onPick: (text: string) => void;
}

/** Writes into a text field. `type="date"` would refuse other text, and knows no offsets. */
export function MomentPicker({ format, name, text, onPick }: PickerProps) {
  const [open, setOpen] = useState(false);
  const pick = (picked: string) => {
    onPick(picked);
    setOpen(false);
  };
  const pickNow = () => pick(momentText(format, new Date()));
  if (format === "time") return <IconButton icon={Clock} label={`Set ${name} to now`} onClick={pickNow} />;
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger asChild>
        <IconButton icon={CalendarDays} label={`Pick a day for ${name}`} />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label="Calendar"
          align="end"
          sideOffset={6}
          collisionPadding={8}
          // The month's buttons come first, and their tooltips would open with the calendar.
          onOpenAutoFocus={(event) => {
            event.preventDefault();
            (event.target as HTMLElement).querySelector<HTMLElement>("fieldset [tabindex='0']")?.focus();
          }}
          className="z-50 flex flex-col gap-1 rounded-lg border border-line-strong bg-raised p-2 shadow-float"
        >
          <Calendar text={text} onDay={(day) => pick(withDay(format, text, day))} />
          <Button size="sm" onClick={pickNow}>
            {format === "date" ? "Today" : "Now"}
          </Button>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

const strides: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -7, ArrowDown: 7 };

function moveFocus(event: KeyboardEvent<HTMLElement>) {
  const stride = strides[event.key];
  if (!stride) return;
  event.preventDefault();
  const days = [...event.currentTarget.querySelectorAll("button")];
  days[days.indexOf(event.target as HTMLButtonElement) + stride]?.focus();
}

function Calendar({ text, onDay }: { text: string; onDay: (day: Date) => void }) {
  const [month, setMonth] = useState(() => monthOf(text));
  const days = weeksOf(month);
  const title = month.toLocaleDateString("en", { month: "long", year: "numeric" });
  const today = dayText(new Date());
  const chosen = text.slice(0, 10);
  const entry = [chosen, today, dayText(month)].find((each) => days.some((day) => dayText(day) === each));
  return (
    <>
      <div className="flex items-center pl-1.5">
        <span aria-live="polite" className="flex-1 font-medium">
          {title}
        </span>
        <IconButton
          icon={ChevronLeft}
          label="Previous month"
          {...repeatable}
          onClick={() => setMonth(addMonths(month, -1))}
        />
        <IconButton
          icon={ChevronRight}
          label="Next month"
          {...repeatable}
          onClick={() => setMonth(addMonths(month, 1))}
        />
      </div>
      <fieldset aria-label={title} className="grid grid-cols-7 text-center text-sm" onKeyDown={moveFocus}>
        {["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"].map((weekday) => (
          <span key={weekday} aria-hidden className="py-1 text-faint text-xs">
            {weekday}
          </span>
        ))}
        {days.map((day) => (
          <button
            key={dayText(day)}
            type="button"
            tabIndex={dayText(day) === entry ? 0 : -1}
            aria-label={dayText(day)}
            aria-pressed={dayText(day) === chosen}
            onClick={() => onDay(day)}
            className={cx(
              "size-7 rounded-md tabular-nums hover:bg-hover aria-pressed:bg-accent aria-pressed:text-on-accent",
              dayText(day) === today
                ? "font-semibold text-accent"
                : day.getMonth() !== month.getMonth() && "text-faint",
            )}
          >
            {day.getDate()}
          </button>
        ))}
      </fieldset>
    </>
  );
}
