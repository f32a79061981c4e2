import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { fromBase64 } from "../../kernel/kernel";
import { download } from "../../ui/download";
import { FieldsForm, Input, Select, Tick } from "../../ui/fields";
import { Table } from "../../ui/Table";
import { useAnswer, useBench } from "../bench";
import { Dialog } from "../Dialog";

/** The dialog that downloads the model in a format of the user's choice. */
export function SaveAs(): VNode {
  const bench = useBench();
  const formats = useAnswer("list_writable_formats", {}, "once").value ?? [];
  const [name, setName] = useState(bench.modelName || "model");
  const [chosen, setChosen] = useState(".jt.json");
  const [message, setMessage] = useState("");
  // A name typed with an extension means that format.
  const typed = formats.find(([ending]) => name.toLowerCase().endsWith(ending))?.[0];
  const extension = typed ?? chosen;
  const renamings = useAnswer("list_renamings", { extension }).value ?? [];
  const [identifiers, setIdentifiers] = useState(false);

  const save = async (): Promise<void> => {
    const file_name = typed ? name : `${name.trim() || "model"}${chosen}`;
    const { value, error } = await bench.kernel.ask("download", { file_name, identifiers });
    if (!value) return setMessage(error ?? "");
    download(file_name, fromBase64(value.base64));
    bench.savedAs = { name: file_name.slice(0, -extension.length), instead: bench.status.value.name };
    if (value.remarks) setMessage(`Saved. ${value.remarks}`);
    else bench.closeDialog();
  };
  return (
    <Dialog title="Save as">
      <FieldsForm button="Download" onSubmit={save} onChange={() => setMessage("")}>
        <label>
          <span>File name</span>
          <Input value={name} onType={setName} />
        </label>
        <label>
          <span>Format</span>
          <Select
            choices={formats.map(([ending, title]) => [ending, `${title} (${ending})`])}
            value={extension}
            isDisabled={Boolean(typed)}
            onChoose={setChosen}
          />
        </label>
        {renamings.length > 0 && (
          <>
            <span>Names</span>
            <span>
              <Tick isOn={identifiers} onChange={setIdentifiers}>
                Make identifiers
              </Tick>
            </span>
          </>
        )}
      </FieldsForm>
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
      <Table label="Changed names" headings={["Name", "Identifier"]} words={2}>
        {renamings.map(([old, made]) => (
          <tr key={old}>
            <td>{old}</td>
            <td>{made}</td>
          </tr>
        ))}
      </Table>
    </>
  );
}
