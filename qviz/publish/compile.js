/** Runs compile.py under Pyodide. Node.js starts it in a folder that has all of these files. */

import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "./pyodide.mjs";

// Node.js would print the whole of Pyodide's one long line.
process.on("uncaughtException", ({ message }) => {
  console.error(message);
  process.exit(1);
});

const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
const packages = new Uint8Array(readFileSync("packages.zip"));
pyodide.unpackArchive(packages, "zip", { extractDir: "/lib/python3.14/site-packages" });
pyodide.runPython(`${readFileSync("compile.py", "utf-8")}\nwrite_bytecode("/bytecode.zip")`);
writeFileSync("bytecode.zip", pyodide.FS.readFile("/bytecode.zip"));
