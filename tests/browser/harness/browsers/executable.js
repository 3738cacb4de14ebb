import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The program that `variable` names, or else the first of `names` in `folders`. */
export function executable(variable, names, folders = process.env.PATH.split(delimiter)) {
  return (
    process.env[variable] ??
    folders.flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync) ??
    assert.fail(`install ${names[0]}, or set ${variable}`)
  );
}
