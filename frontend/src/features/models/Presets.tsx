import type { Model } from "@/api";

export interface Preset {
  label: string;
  api: Model["api"];
  url: string;
  /** It is on this machine and takes no key, so a click can list its models at once. */
  isLocal?: boolean;
  /** Where its key is commonly kept. */
  variable?: string;
}

const local: Preset[] = [
  { label: "Ollama", api: "openai", url: "http://127.0.0.1:11434/v1", isLocal: true },
  { label: "llama.cpp", api: "openai", url: "http://127.0.0.1:8080/v1", isLocal: true },
  { label: "LM Studio", api: "openai", url: "http://127.0.0.1:1234/v1", isLocal: true },
  { label: "vLLM", api: "openai", url: "http://127.0.0.1:8000/v1", isLocal: true },
];

const hosted: Preset[] = [
  { label: "OpenAI", api: "openai", url: "https://api.openai.com/v1", variable: "OPENAI_API_KEY" },
  {
    label: "Anthropic",
    api: "anthropic",
    url: "https://api.anthropic.com/v1",
    variable: "ANTHROPIC_API_KEY",
  },
  {
    label: "Gemini",
    api: "gemini",
    url: "https://generativelanguage.googleapis.com/v1beta",
    variable: "GEMINI_API_KEY",
  },
  { label: "OpenRouter", api: "openai", url: "https://openrouter.ai/api/v1", variable: "OPENROUTER_API_KEY" },
];

const groups: [string, Preset[]][] = [
  ["On this machine", local],
  ["With a key", hosted],
  ["Anywhere else", [{ label: "Other", api: "openai", url: "" }]],
];

/** The usual places of a model. */
export function Presets({ onChoose }: { onChoose: (preset: Preset) => void }) {
  return (
    <div className="@container flex flex-col gap-3">
      {groups.map(([title, presets]) => (
        <section key={title} aria-label={title}>
          <h3 className="pb-1 text-faint text-sm">{title}</h3>
          <div className="grid grid-cols-2 gap-2 @md:grid-cols-4">
            {presets.map((preset) => (
              <button
                key={preset.label}
                type="button"
                title={preset.url || undefined}
                onClick={() => onChoose(preset)}
                className="min-w-0 rounded-md border border-line-strong bg-field px-2.5 py-1.5 text-left hover:bg-hover"
              >
                <span className="block font-medium">{preset.label}</span>
                <span className="block truncate text-faint text-xs">
                  {preset.url ? new URL(preset.url).host : "Any address"}
                </span>
              </button>
            ))}
          </div>
        </section>
      ))}
    </div>
  );
}
