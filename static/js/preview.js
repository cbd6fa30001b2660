// Only a researcher's preview loads this file.

import { Batch } from "./batch.js";

// Behaves like a batch, but stores and sends nothing.
export class Preview extends Batch {
  constructor(sample) {
    super("preview", null, () => {});
    this.sample = sample;
  }

  save() {}

  async request(path, body) {
    const { items, answers } = this.sample;
    const exit = (outcome) => ({ outcome, code: "PREVIEW", withdrawn: outcome === "withdrawn" });
    if (path === "join") return { token: "preview", can_revise: true, items, awaits_check: answers.length > 0, tries: 0 };
    if (path === "comprehension") {
      const wrong = String(body.answers) !== String(answers);
      return { awaits_check: wrong, tries: body.attempt, ended: wrong && body.attempt === 2 };
    }
    if (path === "finish") return exit(this.state.ended ? "failed_comprehension" : "completed");
    return exit(path === "decline" ? "no_consent" : "withdrawn");
  }
}
