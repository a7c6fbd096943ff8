import { api, type Definition } from "@/api";
import { documents } from "@/state/documents";
import { useLive } from "@/state/live";
import { openTab } from "@/state/tabs";
import { Tooltip, Visible } from "@/ui";
import { DocumentPanel } from "@/widgets/document-view/DocumentPanel";

/** A definition as the server sent it, under the name that generated code gives it. */
export function SchemaView({
  server,
  definition: { kind, name, source },
}: {
  server: string;
  definition: Definition;
}) {
  const isTool = kind === "tool";
  const { data: codeName } = useLive(api.CodeName, isTool ? [server, name] : null, { revision: source });
  const heading = (
    <p className="flex items-center gap-1 whitespace-nowrap text-faint text-sm">
      {!isTool && <span className="truncate">The definition as the server sent it</span>}
      {codeName && (
        <>
          In code
          <Tooltip label="Show the types">
            <button
              type="button"
              className="mono h-6 truncate rounded-md px-1 text-ink hover:bg-hover"
              onClick={() => openTab({ kind: "types", server, name: "" })}
            >
              <Visible text={codeName} />
            </button>
          </Tooltip>
        </>
      )}
    </p>
  );
  return <DocumentPanel heading={heading} source={source} reader={documents} />;
}
