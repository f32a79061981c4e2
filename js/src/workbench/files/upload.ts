import type { Bench } from "../bench";

// Jupyter's server drops the connection on a message over 10 MB, and base64 adds a third.
const MOST_MEGABYTES = 7;
// A table of text packs to about a tenth, so trying a larger one would only waste time.
const MOST_PACKED_MEGABYTES = 200;

export interface Upload {
  file_name: string;
  base64: string;
}

export function isTable(name: string): boolean {
  return /\.((csv|tsv|txt)(\.gz)?|xlsx?|xlsm|ods|parquet)$/i.test(name);
}

/** Let the user pick a file on their own computer. Nothing happens if they cancel. */
export function pickFile(bench: Bench, extensions: string[], then: (upload: Upload) => void): void {
  const input = Object.assign(document.createElement("input"), {
    type: "file",
    accept: extensions.join(","),
  });
  input.addEventListener("change", () => input.files?.[0] && readFile(bench, input.files[0], then));
  input.click();
}

/** Reads a file for sending, packed if it is a large table, or reports why it cannot be sent. */
export async function readFile(bench: Bench, file: File, then: (upload: Upload) => void): Promise<void> {
  const { fault } = bench.kernel;
  try {
    const isPacked = isTable(file.name) && file.size > MOST_MEGABYTES * 1e6;
    const content = isPacked && file.size <= MOST_PACKED_MEGABYTES * 1e6 ? await packed(file) : file;
    if (content.size > MOST_MEGABYTES * 1e6) {
      fault.value = `${file.name} is over the ${MOST_MEGABYTES} MB that can be sent from here${isPacked ? ", even when packed" : ""}. Read it in Python instead.`;
    } else {
      then({ file_name: file.name, base64: await base64Of(content) });
    }
  } catch (error) {
    fault.value = `${file.name} cannot be read: ${(error as Error).message}`;
  }
}

function packed(file: File): Promise<Blob> {
  return new Response(file.stream().pipeThrough(new CompressionStream("gzip"))).blob();
}

export function base64Of(content: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(content);
  });
}
