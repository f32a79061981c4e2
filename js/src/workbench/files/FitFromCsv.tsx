import type { Bench } from "../bench";
import { pickFile } from "./upload";

export function fitFromCsv(bench: Bench): void {
  pickFile(bench, [".csv", ".tsv", ".txt"], (upload) => bench.kernel.do("fit_upload", { ...upload }));
}
