// Runs a wasm32-unknown-unknown test binary. A failing test traps, and Node then exits with 1.
import { readFileSync } from "node:fs";

/** @type {WebAssembly.WebAssemblyInstantiatedSource} */
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
process.exitCode = instance.exports.main(0, 0);
