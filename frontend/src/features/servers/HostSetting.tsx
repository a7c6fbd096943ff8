import { useHosts } from "@/state/hosts";
import { Select } from "@/ui";
import { Row } from "./FormRows";

/** Chooses the host whose capabilities are declared to a server. */
export function HostSetting({ value = "", onChange }: { value?: string; onChange: (id: string) => void }) {
  const hosts = useHosts();
  const host = hosts.find(({ id }) => id === value);
  return (
    <Row label="Connect as">
      <div className="flex items-center gap-3">
        <Select
          aria-label="Connect as"
          className="w-44 shrink-0"
          value={value}
          onChange={(value) => onChange(value)}
        >
          <option value="">Patchbay</option>
          {hosts.map(({ id, label }) => (
            <option key={id} value={id}>
              {label}
            </option>
          ))}
        </Select>
        {host && (
          <span className="text-faint text-sm">
            Declares only what {host.client} does: {host.declares.join(", ")}.
          </span>
        )}
      </div>
    </Row>
  );
}
