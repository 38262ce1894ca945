// A link holds a whole program after its "#", which the browser sends to no server.

import { fromBase64, readAll, through, toBase64 } from "#page/bytes.js";
import { parseProject } from "#page/shelf.js";

/** @import { Project } from "#page/types.d.ts" */

const MARK = "#program=";
/** Bytes, once it is expanded. */
const LARGEST = 4 << 20;

/** @param {Project} project */
export async function linkTo(project) {
  const json = new TextEncoder().encode(JSON.stringify(project));
  if (json.length > LARGEST) {
    throw new Error("This program and its files are too large for a link. Download a game page instead.");
  }
  const packed = toBase64(await readAll(through(json, new CompressionStream("deflate"))));
  return unlinked() + MARK + packed.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** The program in this page's address, if there is one. Throws if it cannot be read. */
export async function linkedProject() {
  if (!location.hash.startsWith(MARK)) {
    return undefined;
  }
  let size = 0;
  try {
    const packed = fromBase64(location.hash.slice(MARK.length).replaceAll("-", "+").replaceAll("_", "/"));
    const json = await readAll(through(packed, new DecompressionStream("deflate")), (more) => {
      if ((size += more) > LARGEST) {
        throw new RangeError("too large");
      }
    });
    return parseProject(new TextDecoder().decode(json));
  } catch {
    throw new Error(
      size > LARGEST ? "The program in this link is too large." : "This link is damaged or cut short.",
    );
  }
}

/** Take the program out of the address, once something else is on show. */
export function forgetLink() {
  if (location.hash) {
    history.replaceState(null, "", unlinked());
  }
}

function unlinked() {
  return location.href.split("#")[0];
}
