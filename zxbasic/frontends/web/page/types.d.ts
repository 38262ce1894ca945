// What passes between the page, its worker and the Python in ../player.py.

export type Files = Record<string, Uint8Array<ArrayBuffer>>;

/** What ../pages.py writes into the page. */
export interface Settings {
  /** For each file from npm, where to fetch it if the page does not hold it, and the hash that it must have. */
  downloads: Record<string, { url: string; hash: string }>;
  /** The names of all the files that the worker starts with. */
  workerFiles: string[];
  /** Those of them that the page holds, in the order in which they arrive. */
  held: string[];
  /** The folder that numpy and Pillow are fetched from. */
  distribution: string;
  /** As in ../poster.py, with the display file in base 64. */
  poster?: { display: string; border: number; until: number };
  keyboard: { key: string; symbol: string; caps: string }[][];
}

/** Rows and columns count from 1, and columns count characters. */
export interface Span {
  file: string;
  row: number;
  column: number;
  end_row: number;
  end_column: number;
}

export interface Ending {
  report?: string;
  failed?: boolean;
  /** A LOAD has found no file, and the program can carry on without it. */
  can_go_on?: boolean;
  span?: Span;
}

/** What has changed, or happened, in one tick. */
export interface Update {
  delay: number;
  seconds?: number;
  display?: Uint8Array;
  border?: number;
  flash?: boolean;
  text?: string;
  caption?: string;
  /** Only the playground's debugger holds a run. */
  state?: "running" | "held" | "stopped";
  ending?: Ending;
  editing?: boolean;
  kempston?: boolean;
  pad?: string[];
  sound?: Uint8Array<ArrayBuffer>;
  silence?: number;
  notices?: string[];
  saved?: Files;
  typed?: ScreenEdit;
  printed?: Printed[];
  /** A `DebuggerView`, and a list of `Heat`, each as JSON. */
  debugger?: string;
  heat?: string;
}

/** A line or a COPY. Each row of dots is 32 bytes, and the 128K's printer has none. */
export interface Printed {
  dots: Uint8Array;
  text: string;
  seconds: number;
}

/** What ../debugged_player.py and ../debugger_view.py say of the present moment. */
export interface DebuggerView {
  moment: number;
  /** The latest that the slider asked for. */
  wanted: number | null;
  length: number;
  isInPast: boolean;
  reason: string;
  canContinue: boolean;
  canStepOut: boolean;
  variables: Variable[];
  /** Innermost first. It may have only some of the `depth` calls. */
  stack: Statement[];
  depth: number;
  next?: Statement;
  registers?: Variable[];
  /** For each, its address, its text, and whether it is the next. */
  instructions?: [string, string, boolean][];
}

/** A statement or an instruction. Its name is its line and its number there, or its address. */
export interface Statement {
  name: string;
  text: string;
  place: Place | null;
}

/** Only an array has a key. */
export interface Variable {
  name: string;
  value: string;
  key?: string;
  elements?: Variable[];
  hasMore?: boolean;
}

/** One row of what the compiler says of a program. */
export interface CompilerRemark {
  text: string;
  place?: Place | null;
}

/** A row, and its share of the run's time. */
export interface Heat extends Place {
  share: number;
}

/** As in ../editable_player.py, which has the fields that only Python reads. */
export interface ScreenEdit {
  number: number;
  program: string;
}

/** As in ../project.py. */
export interface Project {
  name: string;
  text: string;
  files: Record<string, string>;
  origin: string;
  program?: number;
}

/** What is shown of a file that is not text. A program on a tape is its number and its description. */
export interface Card {
  summary: string;
  advice?: string;
  isPicture: boolean;
  programs: [number, string][];
}

/** Some of a file's text, as the editor counts it. `file` is "" for the main listing. */
export interface Place {
  file: string;
  row: number;
  from: number;
  to: number;
}

/** A graphic or a character. Its rows have "1" for ink. It has no place if it is in a picture or a font's file. */
export interface Figure {
  title: string;
  isFont: boolean;
  rows: string[];
  file: string;
  place: Place | null;
}

/** Titles and programs, under the headings of the menu. */
export type Samples = Record<string, [string, Project][]>;

export interface Mark extends Place {
  severity: "error" | "warning";
  message: string;
  fix?: { title: string; range: [number, number]; text: string };
}

/** What the checker makes of a listing. A word is its start, its end and its kind. */
export interface Findings {
  words: [number, number, string][];
  marks: Mark[];
}

export type Request =
  | { kind: "boot"; host: string; names: string[]; distribution: string }
  | { kind: "file"; name: string; data: Uint8Array<ArrayBuffer> }
  | { kind: "host"; id: number; method: string; parameters: unknown[] }
  | { kind: "player"; method: string; parameters: unknown[] };

export type Reply =
  | { kind: "progress"; fraction: number }
  | { kind: "ready" }
  | { kind: "update"; update: Update }
  | { kind: "answer"; id: number; value: unknown }
  | { kind: "refusal"; id: number; message: string }
  | { kind: "failure"; message: string };

declare global {
  interface Navigator {
    audioSession?: { type: string };
  }
  interface Uint8ArrayConstructor {
    fromBase64?(base64: string): Uint8Array<ArrayBuffer>;
  }
}
