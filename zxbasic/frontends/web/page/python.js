// The page's side of the worker.

import { messageOf, settings } from "#page/dom.js";
import { readWorkerFiles } from "#page/files.js";

/** @import { Reply, Request, Update } from "#page/types.d.ts" */

/** The part of the progress that is for getting the files. The worker reports the rest. */
export const FETCHING = 0.5;

export class Python {
  /** @type {(fraction: number) => void} */
  onProgress = () => {};
  /** @type {(update: Update) => void} */
  onUpdate = () => {};
  /** Python has gone, and every question will be refused. @type {(message: string) => void} */
  onFailure = () => {};

  /** @type {Worker | undefined} */
  #worker;
  /** @type {Map<number, PromiseWithResolvers<any>>} */
  #questions = new Map();
  #asked = 0;
  /** @type {PromiseWithResolvers<void>} */
  #ready = Promise.withResolvers();

  /**
   * Resolves once Python is ready.
   * @param {string} host The Python class that `ask` calls, as "module:Class".
   */
  async boot(host) {
    // The import map gives a data: URL. That is the only kind from which a page on disk may start a module.
    this.#worker = new Worker(import.meta.resolve("#page/worker.js"), { type: "module" });
    this.#worker.onmessage = (event) => this.#receive(event.data);
    this.#worker.onerror = (event) => this.#fail(event.message || "The browser would not start a worker.");
    this.#send({ kind: "boot", host, names: settings.workerFiles, distribution: settings.distribution });
    readWorkerFiles(
      (name, data) => this.#send({ kind: "file", name, data }, [data.buffer]),
      (fraction) => this.onProgress(fraction * FETCHING),
    ).catch((error) => this.#fail(messageOf(error)));
    await this.#ready.promise;
  }

  /**
   * Call a method of the host, once Python is ready. What it refuses is thrown, in words for the user.
   * @param {string} method
   * @param {unknown[]} parameters
   */
  async ask(method, ...parameters) {
    await this.#ready.promise;
    if (!this.#worker) {
      throw new Error("Python has stopped. Load the page again.");
    }
    const [id, answer] = [++this.#asked, Promise.withResolvers()];
    this.#questions.set(id, answer);
    this.#send({ kind: "host", id, method, parameters });
    return /** @type {Promise<any>} */ (answer.promise);
  }

  /**
   * Call a method of the running player, if there is one.
   * @param {string} method
   * @param {unknown[]} parameters
   */
  tell(method, ...parameters) {
    this.#send({ kind: "player", method, parameters });
  }

  /**
   * @param {Request} request
   * @param {Transferable[]} handedOver
   */
  #send(request, handedOver = []) {
    this.#worker?.postMessage(request, handedOver);
  }

  /** @param {Reply} reply */
  #receive(reply) {
    if (reply.kind === "update") {
      this.onUpdate(reply.update);
    } else if (reply.kind === "progress") {
      this.onProgress(reply.fraction);
    } else if (reply.kind === "ready") {
      this.#ready.resolve();
    } else if (reply.kind === "failure") {
      this.#fail(reply.message);
    } else {
      const answer = this.#questions.get(reply.id);
      this.#questions.delete(reply.id);
      if (reply.kind === "answer") {
        answer?.resolve(reply.value);
      } else {
        answer?.reject(new Error(reply.message));
      }
    }
  }

  /** @param {string} message */
  #fail(message) {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const waiting of [this.#ready, ...this.#questions.values()]) {
      waiting.reject(new Error(message));
    }
    this.onFailure(message);
  }
}
