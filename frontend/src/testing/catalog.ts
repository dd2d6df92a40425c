/** The backend's own declarations, so that no test keeps a copy of them. */
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const fromRoot = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

const PROGRAM =
  "from ibex_dse.catalog.built_in import built_in; print(built_in().model_dump_json())";

export const CATALOG = JSON.parse(
  execFileSync(fromRoot(".venv/bin/python"), ["-c", PROGRAM], {
    encoding: "utf8",
    maxBuffer: 2 ** 26,
  }),
);
