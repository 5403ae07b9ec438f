// Prints the digests of the wasm module that it is given, as `src/main.rs` does natively.
import { readFileSync } from "node:fs";

// No imports: the libraries need nothing of their host.
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), {});
const { memory, report } = instance.exports;
const start = report();
const bytes = new Uint8Array(memory.buffer, start);
process.stdout.write(bytes.subarray(0, bytes.indexOf(0)));
