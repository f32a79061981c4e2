import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { fromBase64 } from "../../kernel/kernel";
import { Dialog } from "../../ui/Dialog";
import { download } from "../../ui/download";
import { useAnswer, useBench } from "../bench";

export function SaveAs({ onClose }: { onClose(): void }): VNode {
  const bench = useBench();
  const formats = useAnswer("list_writable_formats", {}, "once").value ?? [];
  const [name, setName] = useState(bench.status.value.file?.replace(/\.jt\.json.*$/i, "") ?? "model");
  const [chosen, setChosen] = useState(".jt.json");
  const [message, setMessage] = useState("");
  // A name typed with an extension means that format.
  const typed = formats.find(([ending]) => name.toLowerCase().endsWith(ending))?.[0];
  const extension = typed ?? chosen;
  const renamings = useAnswer("list_renamings", { extension }).value ?? [];
  const [identifiers, setIdentifiers] = useState(false);

  const save = async (event: Event): Promise<void> => {
    event.preventDefault();
    const file_name = typed ? name : `${name.trim() || "model"}${chosen}`;
    const { value, error } = await bench.kernel.ask("download", {
      file_name,
      identifiers,
    });
    if (value) download(file_name, fromBase64(value.base64));
    if (value && !value.remarks) onClose();
    else setMessage(error ?? `Saved. ${value.remarks}`);
  };
  return (
    <Dialog title="Save as" onClose={onClose}>
      <form class="jt-fields" onSubmit={save} onChange={() => setMessage("")}>
        <label>
          <span>File name</span>
          <input
            type="text"
            class="jt-field"
            value={name}
            onInput={(event) => setName(event.currentTarget.value)}
          />
        </label>
        <label>
          <span>Format</span>
          <select
            class="jt-field"
            value={extension}
            disabled={Boolean(typed)}
            onChange={(event) => setChosen(event.currentTarget.value)}
          >
            {formats.map(([extension, title]) => (
              <option key={extension} value={extension}>
                {title} ({extension})
              </option>
            ))}
          </select>
        </label>
        {renamings.length > 0 && (
          <>
            <span>Names</span>
            <span>
              <label>
                <input
                  type="checkbox"
                  checked={identifiers}
                  onChange={(event) => setIdentifiers(event.currentTarget.checked)}
                />
                Make identifiers
              </label>
            </span>
          </>
        )}
        <span />
        <button type="submit" class="jt-button is-primary">
          Download
        </button>
      </form>
      {message && <p role="alert">{message}</p>}
      {renamings.length > 0 && <Renamings renamings={renamings} />}
    </Dialog>
  );
}

function Renamings({ renamings }: { renamings: [old: string, made: string][] }): VNode {
  return (
    <>
      <p class="jt-hint">
        Other tools cannot read these names in this format. Make identifiers replaces them in the file alone,
        and keeps them there as labels and notes.
      </p>
      <table class="jt-table" aria-label="Changed names">
        <thead>
          <tr>
            <th>Name</th>
            <th>Identifier</th>
          </tr>
        </thead>
        <tbody>
          {renamings.map(([old, made]) => (
            <tr key={old}>
              <td>{old}</td>
              <td>{made}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
