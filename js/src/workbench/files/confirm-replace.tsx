import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import type { Bench } from "../bench";

/** Ask before `what` takes the place of the network in the workbench's file. */
export function confirmReplace(bench: Bench, what: string, replace: () => void): void {
  const { file, hasDrafts } = bench.status.value;
  bench.showDialog((close) => (
    <Dialog title={`Replace the network in ${file}?`} onClose={close}>
      <p>
        This workbench saves each change to {file}. {what} replaces what that file holds
        {hasDrafts && ", which is then kept as a draft"}.
      </p>
      <div class="jt-choices">
        <Button
          isPrimary
          onClick={() => {
            close();
            replace();
          }}
        >
          Replace
        </Button>
        <Button onClick={close}>Cancel</Button>
      </div>
    </Dialog>
  ));
}
