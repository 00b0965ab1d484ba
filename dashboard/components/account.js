const ASK_EVERY_MS = 2000;
const WARN_S = 60;

// The server ends a session. This tells it that somebody is there, and clears the screen after.
class Watch {
  constructor() {
    this.used = true;
    this.endsAt = Infinity;
    this.warning = document.body.appendChild(h("p", { class: "sign-out-warning", role: "alert", hidden: true }));
    this.cover = document.body.appendChild(
      h("dialog", { class: "signed-out", oncancel: (event) => event.preventDefault() },
        h("h1", {}, "You are signed out"),
        h("p", {}, "A recording on this page has not reached Cogvox yet. Keep this tab open and sign in again: it is then sent by itself."),
        h("a", { href: "/session/start", target: "_blank" }, "Sign in, in a new tab")),
    );
    for (const type of ["pointerdown", "keydown", "wheel", "input"]) {
      addEventListener(type, () => (this.used = true), { capture: true, passive: true });
    }
    setInterval(() => this.ask(), ASK_EVERY_MS);
    this.ask();
  }

  async ask() {
    const method = this.used ? "POST" : "GET";
    this.used = false;
    const response = await fetch("/session/state", { method, signal: AbortSignal.timeout(10_000) }).catch(() => null);
    if (response?.ok) this.endsAt = Date.now() + 1000 * (await response.json()).left_s;
    else if (response?.status === 401) this.endsAt = 0;
    this.show((this.endsAt - Date.now()) / 1000);
  }

  show(left_s) {
    this.warning.hidden = left_s <= 0 || left_s > WARN_S;
    this.warning.textContent ||= "You are about to be signed out. Touch the page or press a key to stay.";
    // Streamlit's own "connection lost" dialog makes all else inert.
    this.cover.inert = false;
    const unsent = [...(window.unsentTakes ?? [])];
    if (left_s > 0) this.cover.close();
    else if (!unsent.length) location.reload();
    // The cover waits for the take to end, so that the task can be completed.
    else if (unsent.every((take) => take.ended) && !this.cover.open) this.cover.showModal();
  }
}

class Account {
  constructor(root) {
    window.sessionWatch ??= new Watch();
    this.name = h("bdi", { class: "quiet" });
    this.message = h("span", { class: "attention", role: "status" });
    root.append(this.message, this.name, h("button", { onclick: () => this.signOut() }, "Sign out"));
  }

  update({ name }) {
    this.name.textContent = name;
  }

  async signOut() {
    if (window.unsentTakes?.size) this.message.textContent = "Wait until the recording is saved.";
    else if ((await fetch("/session/end", { method: "POST" }).catch(() => null))?.ok) location.replace("/");
    else this.message.textContent = "Cogvox can't be reached. Close the browser to sign out.";
  }
}

export default keepAlive(Account);
