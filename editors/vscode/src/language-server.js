// Starts and stops `zxbasic lsp`.

import * as vscode from "vscode";
import { ExecuteCommandRequest, LanguageClient } from "vscode-languageclient/node";

import { allowOptions, findExecutable } from "./executable.js";

export class LanguageServer {
  /** @type {LanguageClient | undefined} */
  #client;
  /** @type {vscode.OutputChannel | undefined} */
  #log;
  /** One start must finish before the next begins. */
  #started = Promise.resolve();

  restart() {
    this.#started = this.#started.then(() => this.stop()).then(() => this.#start());
    return this.#started;
  }

  async stop() {
    const client = this.#client;
    this.#client = undefined;
    await client?.dispose().catch((error) => this.#log?.appendLine(String(error)));
  }

  /**
   * One of the server's own commands. With no server, the result is undefined.
   * @param {string} command
   * @param {...(string | number)} values
   * @returns {Promise<unknown>}
   */
  async execute(command, ...values) {
    await this.#started;
    if (!this.#client?.isRunning()) {
      await this.restart();
    }
    return this.#client?.sendRequest(ExecuteCommandRequest.type, { command, arguments: values });
  }

  async #start() {
    const command = findExecutable();
    if (command === undefined) {
      return;
    }
    this.#log ??= vscode.window.createOutputChannel("zxbasic");
    const client = new LanguageClient(
      "zxbasic",
      { command, args: ["lsp", ...allowOptions()] },
      {
        documentSelector: [
          ...["file", "untitled"].map((scheme) => ({ scheme, language: "zxbasic" })),
          { scheme: "file", language: "zxbasic-asm" },
        ],
        outputChannel: this.#log,
      },
    );
    try {
      await client.start();
      this.#client = client;
    } catch (error) {
      this.#log.appendLine(`${command} lsp did not start: ${error}`); // the client has told the user
    }
  }
}
