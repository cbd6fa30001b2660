// The proof of work that a place on an open link costs. ALTCHA's worker solves it while the rater reads.

import { Refused } from "./batch.js";

// The page's policy forbids WebAssembly, but a worker follows its own file's, and static files have none.
const SOLVER = new URL("../vendor/altcha/scrypt.js", import.meta.url);
const MOST_REFUSALS = 3;

// Gives the proof as the server takes it, or undefined if this browser cannot make one.
export function solve(challenge) {
  let worker;
  return new Promise((resolve, reject) => {
    worker = new Worker(SOLVER);
    worker.onerror = reject;
    worker.onmessage = ({ data: solution }) => (solution?.derivedKey ? resolve(solution) : reject());
    worker.postMessage({ type: "work", challenge, timeout: 0 }); // A slow phone may take its time.
  })
    .then((solution) => btoa(JSON.stringify({ challenge, solution: { ...solution, time: undefined } })))
    .catch(() => undefined)
    .finally(() => worker?.terminate());
}

export class Proof {
  #solving;
  #solved;

  constructor(challenge) {
    if (challenge) this.#start(challenge);
  }

  #start(challenge) {
    this.#solved = undefined;
    this.#solving = solve(challenge).then((proof) => {
      this.#solved = proof;
      this.#solving = undefined;
    });
  }

  // Calls `join` at once, with the proof if it is ready, since someone who returns needs none.
  // It waits only if the server asks for one.
  async present(join, onWait) {
    for (let refusals = 0; ; refusals++) {
      const sent = this.#solved;
      try {
        return await join(sent);
      } catch (refusal) {
        if (!refusal.challenge || refusals === MOST_REFUSALS) throw refusal;
        if (!this.#solving && this.#solved === sent) this.#start(refusal.challenge);
      }
      if (this.#solving) onWait();
      await this.#solving;
      if (!this.#solved) throw new Refused({ code: "no_proof" });
    }
  }
}
