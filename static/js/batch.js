// A rater's batch: kept in the browser, and sent to the server until each answer is acknowledged.

const LONGEST_WAIT = 5000;
const PATIENCE = 15000;

export class Refused extends Error {
  constructor(status, body) {
    super(body.detail);
    this.status = status;
    this.code = body.code;
  }
}

export class Batch {
  #key;
  #code;
  #onTrouble;
  #sending = null;

  constructor(code, participant, onTrouble) {
    this.#code = code;
    this.#key = `relatum:${code}:${participant ?? ""}`;
    this.#onTrouble = onTrouble;
    this.state = this.#load() ?? { participant: participant || randomId(), items: [], at: 0 };
  }

  // The history entry survives a reload even where the browser blocks cookies and storage.
  #load() {
    try {
      return JSON.parse(localStorage.getItem(this.#key)) ?? history.state?.[this.#key];
    } catch {
      return history.state?.[this.#key];
    }
  }

  save() {
    const stores = [
      () => localStorage.setItem(this.#key, JSON.stringify(this.state)),
      () => history.replaceState({ [this.#key]: this.state }, ""),
    ];
    for (const store of stores) {
      try {
        store();
      } catch {
        // Blocked or full; the other store, and the server, still have it.
      }
    }
  }

  // Asks until the server gives a real answer, and throws if that is a refusal.
  async request(path, body) {
    const headers = { "Content-Type": "application/json" };
    if (this.state.token) headers.Authorization = `Bearer ${this.state.token}`;
    for (let wait = 500; ; wait = Math.min(wait * 2, LONGEST_WAIT)) {
      try {
        const response = await fetch(`/api/v1/${path}/`, {
          method: body ? "POST" : "GET",
          body: body && JSON.stringify(body),
          headers,
          credentials: "omit",
          signal: AbortSignal.timeout?.(PATIENCE),
        });
        const reply = await response.json();
        if (response.status < 500 && response.status !== 429) {
          this.#onTrouble(false);
          if (response.ok) return reply;
          throw new Refused(response.status, reply);
        }
      } catch (error) {
        if (error instanceof Refused) throw error;
      }
      this.#onTrouble(true);
      await new Promise((resume) => {
        setTimeout(resume, wait);
        addEventListener("online", resume, { once: true });
      });
    }
  }

  async join() {
    this.save(); // Keep the id first, so that a lost reply does not make a second rater.
    const { participant } = this.state;
    const joined = await this.request("join", { code: this.#code, participant });
    Object.assign(this.state, { token: joined.token, canRevise: joined.can_revise, items: joined.items });
    this.save();
  }

  // A value of null is a skip. Revisions rise even if the clock is set back.
  answer(item, value) {
    const revision = Math.max(Date.now(), (item.revision ?? 0) + 1);
    Object.assign(item, { value, revision, unsent: true });
    this.save();
  }

  get hasUnsent() {
    return this.state.items.some((item) => item.unsent);
  }

  send() {
    return (this.#sending ??= this.#sendAll().finally(() => (this.#sending = null)));
  }

  async #sendAll() {
    for (let item; (item = this.state.items.find((one) => one.unsent)); ) {
      const { id, value, revision } = item;
      try {
        await this.request("ratings", { item: id, revision, ...(value === null ? { skip: true } : { value }) });
      } catch (error) {
        // These mean that the server already has an answer, given in another window.
        if (!["already_rated", "finished"].includes(error.code)) throw error;
      }
      if (item.revision === revision) delete item.unsent;
      this.save();
    }
  }

  async finish() {
    while (this.hasUnsent) await this.send();
    this.state.completion = (await this.request("finish", {})).code;
    this.save();
  }

  // Takes the server's word for what is answered.
  async refresh() {
    this.state.items = (await this.request("batch")).items;
    this.save();
  }
}

// Behaves like a batch, but stores and sends nothing.
export class Preview extends Batch {
  constructor(items) {
    super("preview", null, () => {});
    this.items = items;
  }

  save() {}

  async request() {
    return { token: "preview", can_revise: true, items: this.items, code: "PREVIEW" };
  }
}

function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return "anon-" + Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
