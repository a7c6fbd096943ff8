import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { Checkbox, cx, formatCount, Options, Select } from "@/ui";
import { PathInput } from "./ConnectionSettings";
import { List, PairFields, Row } from "./FormRows";
import { fieldsOf, grantNames, noResource, type OAuth } from "./oauthFields";
import { SealedInput } from "./SealedInput";

interface OAuthSettingsProps {
  oauth: OAuth;
  onChange: (oauth: OAuth) => void;
}

/** The overrides of what signing in discovers. Most servers need none, so they start folded. */
export function OAuthSettings(props: OAuthSettingsProps) {
  const { oauth } = props;
  const [open, setOpen] = useState(false);
  const values = [...fieldsOf(oauth.grant).map(({ key }) => oauth[key]), ...oauth.params, oauth.dpop];
  const count = values.filter(Boolean).length;
  const summary = [oauth.grant && grantNames[oauth.grant], count > 0 && formatCount(count, "override")];
  return (
    <>
      <Row label="OAuth">
        <button
          type="button"
          aria-label="OAuth overrides"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="flex h-7 items-center gap-1.5 justify-self-start rounded-md pr-2 text-muted hover:text-ink"
        >
          <ChevronRight size={14} aria-hidden className={cx("mx-px", open && "rotate-90")} />
          {summary.filter(Boolean).join(" · ") || "Automatic"}
        </button>
      </Row>
      {open && <Overrides {...props} />}
    </>
  );
}

function Overrides({ oauth, onChange }: OAuthSettingsProps) {
  const set = (changes: Partial<OAuth>) => onChange({ ...oauth, ...changes });
  const leftOut = oauth.resource === noResource;
  return (
    <>
      <Row label="Grant">
        <Select
          aria-label="Grant"
          className="w-56"
          value={oauth.grant}
          onChange={(value) => set({ grant: value as OAuth["grant"] })}
        >
          <Options entries={Object.entries(grantNames)} />
        </Select>
      </Row>
      {fieldsOf(oauth.grant).map(({ key, label, placeholder }) => {
        const input = {
          label,
          placeholder,
          value: oauth[key],
          onChange: (text: string) => set({ [key]: text }),
        };
        return (
          <Row key={key} label={label}>
            <div className="flex flex-col gap-1">
              {key === "privateKeyFile" ? (
                <PathInput {...input} />
              ) : (
                !(key === "resource" && leftOut) && <SealedInput {...input} />
              )}
              {key === "resource" && (
                <Checkbox
                  label="Send no resource (against the specification)"
                  className={cx("h-7 self-start", leftOut && "text-warn")}
                  checked={leftOut}
                  onChange={(checked) => set({ resource: checked ? noResource : "" })}
                />
              )}
            </div>
          </Row>
        );
      })}
      <Row label="Parameters">
        <List
          noun="Parameter"
          items={oauth.params}
          blank={{ name: "", value: "" }}
          onChange={(params) => set({ params })}
        >
          {(pair, label, setPair) => (
            <PairFields label={label} namePlaceholder="audience" pair={pair} onChange={setPair} />
          )}
        </List>
      </Row>
      <Row label="DPoP">
        <Checkbox
          label="Bind tokens to a key, even if the server does not ask"
          className="h-7"
          checked={oauth.dpop}
          onChange={(dpop) => set({ dpop })}
        />
      </Row>
    </>
  );
}
