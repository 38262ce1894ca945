// Starts `zxbasic dap`, and lets F5 work with no launch.json.

import * as vscode from "vscode";

import { savedProgram } from "./commands.js";
import { allowOptions, findExecutable } from "./executable.js";

/** @import { LanguageServer } from "./language-server.js" */

/**
 * @param {LanguageServer} server
 * @returns {vscode.DebugConfigurationProvider}
 */
export function configurationProvider(server) {
  return {
    async resolveDebugConfiguration(_, configuration) {
      const defaults = { type: "zxbasic", request: "launch", name: "Debug this listing" };
      const isInListing = vscode.window.activeTextEditor?.document.languageId === "zxbasic";
      const isForThisFile = !configuration.program || (configuration.program === "${file}" && isInListing);
      const program = isForThisFile ? await savedProgram(server) : configuration.program;
      return program && findExecutable() ? { ...defaults, ...configuration, program } : undefined;
    },
  };
}

/** @type {vscode.DebugAdapterDescriptorFactory} */
export const adapterFactory = {
  createDebugAdapterDescriptor(session) {
    const command = findExecutable();
    const cwd = session.workspaceFolder?.uri.fsPath;
    return command ? new vscode.DebugAdapterExecutable(command, ["dap", ...allowOptions()], { cwd }) : undefined;
  },
};
