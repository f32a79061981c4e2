import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { download, rasterised } from "../../ui/download";
import { useBench } from "../bench";
import { type PaneName, STRUCTURES } from "../panes";

export function ExportPicture({ onClose }: { onClose(): void }): VNode {
  const { kernel } = useBench();
  const [pane, setPane] = useState<PaneName>("network");
  const save = async (format: "svg" | "png"): Promise<void> => {
    const { value: svg } = await kernel.do("export_svg", { pane });
    onClose();
    if (svg !== undefined) download(`${pane}.${format}`, format === "svg" ? svg : await rasterised(svg));
  };
  return (
    <Dialog title="Export a picture" onClose={onClose}>
      <div class="jt-choices">
        <select
          class="jt-field"
          aria-label="Picture"
          value={pane}
          onChange={(event) => setPane(event.currentTarget.value as PaneName)}
        >
          {Object.entries({ network: "Network", ...STRUCTURES }).map(([name, title]) => (
            <option key={name} value={name}>
              {title}
            </option>
          ))}
        </select>
        <Button isPrimary onClick={() => save("svg")}>
          SVG
        </Button>
        <Button isPrimary onClick={() => save("png")}>
          PNG
        </Button>
      </div>
    </Dialog>
  );
}
