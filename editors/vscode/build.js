// Bundles the extension as one file, and puts beside it the licence of each package that went into that.

import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

import { buildSync } from "esbuild";

const { metafile } = buildSync({
  entryPoints: ["src/extension.js"],
  outfile: "dist/extension.cjs",
  bundle: true,
  minify: true,
  metafile: true,
  platform: "node",
  target: "node18",
  external: ["vscode"],
});

const packages = new Set(Object.keys(metafile.inputs).flatMap((file) => file.match(/.*node_modules\/[^/]+/) ?? []));
const notices = [...packages].map((folder) => {
  const licences = readdirSync(folder).filter((name) => /^licen[cs]e/i.test(name));
  return [basename(folder), ...licences.map((name) => readFileSync(join(folder, name), "utf8"))].join("\n\n");
});
writeFileSync("dist/NOTICE", notices.join("\n\n"));
copyFileSync("../../LICENSE", "dist/LICENSE");
