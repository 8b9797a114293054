// Runs a WASI program in Node: `node run-wasi.mjs PROGRAM ARGUMENT...`. The program gets the
// environment and the current folder.
import { readFileSync } from 'node:fs';
import { WASI } from 'node:wasi';

const args = process.argv.slice(2);
const wasi = new WASI({
    version: 'preview1',
    args,
    env: process.env,
    preopens: { '.': '.' },
    returnOnExit: true,
});
const { instance } = await WebAssembly.instantiate(readFileSync(args[0]), {
    wasi_snapshot_preview1: wasi.wasiImport,
});
process.exitCode = wasi.start(instance);
