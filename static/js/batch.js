// A rater's batch: kept in the browser, and sent to the server until each answer is acknowledged.

const LONGEST_WAIT = 5000;
const PATIENCE = 15000;

export class Refused extends Error {
  constructor({ detail, code, exit, challenge }) {
    super(detail);
    Object.assign(this, { code, exit, challenge });
  }
}

export class Batch {
  #key;
  #code;
  #onTrouble;
  #sending = null;
  #stored; // The state as this tab last read it from storage, or wrote it there.
  #held; // The wait before an answer that a second key may still change.

  constructor(code, participant, onTrouble) {
    this.#code = code;
    this.#key = `relatum:${code}:${participant ?? ""}`;
    this.#onTrouble = onTrouble;
    this.#stored = this.#read();
    this.state = this.#load() ?? { participant: participant || randomId(), items: [], at: 0 };
  }

  // Where the browser blocks cookies and storage, the history entry still survives a reload. Only
  // the address survives a reload that fails, so it carries the state while answers are unsent.
  #load() {
    const carried = () => JSON.parse(decodeURIComponent(location.hash.slice(1)))[this.#key];
    const stores = [() => JSON.parse(localStorage.getItem(this.#key)), () => history.state[this.#key], carried];
    return stores.map(orNothing).find(Boolean);
  }

  #read() {
    return orNothing(() => localStorage.getItem(this.#key));
  }

  // Takes over what another tab has done meanwhile, and returns whether there was anything.
  catchUp() {
    const stored = this.#read();
    if (!stored || stored === this.#stored || this.isSuperseded) return false;
    this.#stored = stored;
    this.#replaceState(JSON.parse(stored));
    return true;
  }

  #replaceState(state) {
    for (const name of Object.keys(this.state)) delete this.state[name];
    Object.assign(this.state, state);
  }

  // Whether another tab has handed this browser over to someone else.
  get isSuperseded() {
    const stored = orNothing(() => JSON.parse(localStorage.getItem(this.#key)));
    return (stored?.person ?? 0) > (this.state.person ?? 0);
  }

  save() {
    if (this.isSuperseded) return;
    const entry = { [this.#key]: this.state };
    const text = JSON.stringify(this.state);
    const isStored = orNothing(() => (localStorage.setItem(this.#key, text), true));
    if (isStored) this.#stored = text;
    const carried = !isStored && this.hasUnsent ? `#${encodeURIComponent(JSON.stringify(entry))}` : "";
    orNothing(() => history.replaceState(entry, "", location.pathname + location.search + carried));
  }

  // Asks until the server gives a real answer, and throws if that is a refusal.
  async request(path, body, { once = false } = {}) {
    const headers = { "Content-Type": "application/json" };
    for (let wait = 500; ; wait = Math.min(wait * 2, LONGEST_WAIT)) {
      if (this.state.token) headers.Authorization = `Bearer ${this.state.token}`;
      try {
        const response = await fetch(`/api/v1/${path}/`, {
          method: body ? "POST" : "GET",
          body: body && JSON.stringify(body),
          headers,
          credentials: "omit",
          signal: AbortSignal.timeout?.(PATIENCE),
        });
        const reply = await response.json();
        if (this.catchUp()) this.onCaughtUp?.();
        if (reply.code === "revoked") {
          // A lesser token still delivers what this browser has not sent.
          const { token } = await this.request("join", this.#visitor);
          Object.assign(this.state, { token, canRevise: false, withdrawing: false });
          this.save();
          continue;
        }
        if (reply.code === "unknown_token" && (await fetch(location.href)).ok) {
          // The study is there without this rater, so it was restored from before they came.
          this.#forget();
          reply.code = "lost";
        }
        if (response.status < 500 && response.status !== 429) {
          this.#onTrouble(false);
          if (response.ok) return reply;
          throw new Refused(reply);
        }
      } catch (error) {
        if (error instanceof Refused) throw error;
      }
      if (once) return {};
      this.#onTrouble(true);
      await new Promise((resume) => {
        setTimeout(resume, wait * (0.5 + Math.random() / 2)); // Not everybody at the same moment.
        addEventListener("online", resume, { once: true });
      });
    }
  }

  async join(more) {
    this.catchUp();
    if (this.state.token) return;
    this.state.secret ??= randomId();
    this.save(); // First, so that a lost reply makes neither a second rater nor a lesser token.
    const arrival = { ...this.#visitor, secret: this.state.secret, again: this.state.wasTurnedAway, ...more };
    const joined = await this.request("join", arrival).catch((refusal) => {
      if (["paused", "closed", "full", "held"].includes(refusal.code)) this.state.wasTurnedAway = true;
      this.save();
      throw refusal;
    });
    if (this.state.token) return; // Another tab was quicker.
    const { token, can_revise: canRevise, items, has_begun: hasBegun } = joined;
    Object.assign(this.state, { token, canRevise, items, hasBegun });
    this.#noteStage(joined);
  }

  #forget({ participant, secret, person } = this.state) {
    this.#replaceState({ participant, secret, person, items: [], at: 0 });
    this.save();
  }

  get #visitor() {
    return { code: this.#code, participant: this.state.participant };
  }

  #noteStage({ awaits_check: awaitsCheck, tries, ended }) {
    Object.assign(this.state, { awaitsCheck, tries, ended });
    this.save();
  }

  async decline() {
    const exit = await this.request("decline", { ...this.#visitor, again: this.state.hasDeclined });
    this.state.hasDeclined = true;
    this.save();
    return exit;
  }

  // True if the lease had run out, and other pairs came in place of ours.
  async renew() {
    // Never ahead of waiting answers, nor by a late retry: their pairs must stay ours.
    if (this.hasUnsent) return false;
    const { items = [] } = await this.request("renew", {}, { once: true });
    const isOurs = (item) => this.state.items.some(({ id }) => id === item.id);
    if (items.length === 0 || items.some(isOurs)) return false;
    Object.assign(this.state, { items, at: 0 });
    this.save();
    return true;
  }

  async takeCheck(answers) {
    this.#noteStage(await this.request("comprehension", { attempt: this.state.tries + 1, answers }));
  }

  // A value of null is a skip. Revisions rise even if the clock is set back.
  answer(item, value, milliseconds) {
    const revision = Math.max(Date.now(), (item.revision ?? 0) + 1);
    Object.assign(item, { value, revision, milliseconds: item.milliseconds ?? milliseconds, unsent: true });
    this.save();
  }

  // Sends nothing for a while, since only a rater's first browser may change what has been sent.
  hold(milliseconds) {
    this.#held = new Promise((resume) => setTimeout(resume, milliseconds));
  }

  get hasUnsent() {
    return this.state.items.some((item) => item.unsent);
  }

  send() {
    return (this.#sending ??= this.#sendAll().finally(() => (this.#sending = null)));
  }

  async #sendAll() {
    while (this.hasUnsent) {
      for (let held; held !== this.#held; ) await (held = this.#held);
      const { id, value, revision, milliseconds } = this.state.items.find((one) => one.unsent) ?? {};
      if (id === undefined) break;
      try {
        await this.request("ratings", { item: id, revision, milliseconds, value, skip: value === null });
      } catch (error) {
        // These mean that the matter was settled in another window.
        if (error.code === "ended") this.state.items = [];
        if (!["already_rated", "finished", "unknown_item"].includes(error.code)) throw error;
      }
      delete this.state.items.find((one) => one.id === id && one.revision === revision)?.unsent;
      this.save();
    }
  }

  get #skips() {
    return this.state.items.filter((item) => item.value === null).length;
  }

  get hasNewSkips() {
    return this.#skips > (this.state.skipsReplaced ?? 0);
  }

  async replaceSkips() {
    while (this.hasUnsent) await this.send();
    const { items } = await this.request("replace-skips", {});
    const ours = new Set(this.state.items.map(({ id }) => id));
    this.state.skipsReplaced = this.#skips;
    this.state.items.push(...items.filter(({ id }) => !ours.has(id)));
    this.save();
  }

  async finish() {
    while (this.hasUnsent) await this.send();
    this.state.exit = await this.request("finish", { ...this.state.last, browser: this.state.browser });
    this.save();
  }

  async withdraw() {
    Object.assign(this.state, { items: [], last: undefined, withdrawing: true });
    this.save();
    Object.assign(this.state, { exit: await this.request("withdraw", {}), withdrawing: false });
    this.save();
  }

  // Delivers what is unsent, gives up the token, and leaves a new person's empty state.
  async handOver() {
    this.state.handingOver = true;
    this.save();
    const ignoreRefusal = (error) => {
      if (!(error instanceof Refused)) throw error;
    };
    if (this.hasUnsent) await this.send().catch(ignoreRefusal);
    await this.request("sign-out", {}).catch(ignoreRefusal);
    this.#forget({ participant: randomId(), person: (this.state.person ?? 0) + 1 });
  }

  // Takes the server's word for what is answered.
  async refresh() {
    this.state.items = (await this.request("batch")).items;
    this.save();
  }
}

// A store may be blocked, full or empty; the others, and the server, still have the answers.
function orNothing(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return "anon-" + Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
