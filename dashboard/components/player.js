const LEAD_S = 0.08;
const LAST_WORD_S = 0.3; // A word added at the very end must still begin within the recording.

class Player {
  constructor(root) {
    this.audio = new Audio();
    this.toggle = h("button", { class: "button play", disabled: true, onclick: () => (this.audio.paused ? this.play({}) : this.audio.pause()) }, "Play");
    this.time = h("span", { class: "time" });
    this.zoom = h("select", { "aria-label": "Zoom", onchange: () => this.timeline.zoom(this.zoom.value) },
      [1, 3, 8].map((factor) => h("option", { value: factor }, factor === 1 ? "Whole" : `Zoom ${factor}\u00d7`)));
    this.legend = h("span", { class: "row quiet legend" });
    this.timeline = new Timeline(
      (seconds) => this.play({ start_s: this.seek(seconds) }),
      (step_s) => this.seek(this.audio.currentTime + step_s));
    this.sheet = h("div", { class: "sheet" });
    this.transcript = new Transcript((span) => this.play(span), (event) => this.send(event), () => this.stop());
    root.append(h("div", { class: "row" }, this.toggle, this.time, this.legend, this.zoom), this.timeline.element, this.sheet, this.transcript.element);
    this.audio.onplay = () => this.follow();
  }

  update(data) {
    const isNew = data.id !== this.data?.id;
    this.data = data;
    const keys = { patient: "Patient", examiner: "Examiner", pauses: "Pause", pitch: "Pitch, over the spectrogram" };
    this.legend.replaceChildren(...Object.entries(keys).filter(([key]) => data[key].length).map(([key, name]) => h("span", { class: `key ${key}` }, name)));
    this.timeline.update(data);
    this.transcript.update(data.items, data.revision);
    this.drawSheet();
    if (isNew) this.load();
  }

  drawSheet() {
    const focused = this.sheet.getRootNode().activeElement?.dataset.key;
    const decide = (key, accept) => this.send({ revision: this.data.revision, decisions: { ...(this.unsent = { ...this.unsent, [key]: accept }) } });
    this.sheet.hidden = !this.data.sheet;
    this.sheet.replaceChildren(...(this.data.sheet ? fluencySheet(this.data.sheet, (span) => this.play(span), decide) : []));
    // Clicks can outrun the server, so each event repeats the decisions that it hasn't confirmed.
    for (const [key, accept] of Object.entries(this.unsent ?? {})) if (this.data.decisions[key] === accept) delete this.unsent[key];
    if (focused) this.sheet.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  }

  async load() {
    this.time.textContent = this.data.hasAudio ? `0:00 / ${clock(this.data.duration_s)}` : "The audio was not kept";
    if (!this.data.hasAudio) return;
    try {
      const wav = await fetchAudio(this.data.id);
      this.audio.src = URL.createObjectURL(wav);
      this.toggle.disabled = false;
      await this.timeline.showWave(wav);
    } catch {
      this.time.textContent = "The audio could not be loaded. Reload the page.";
    }
  }

  play({ start_s, end_s }) {
    if (!this.audio.src) return;
    if (start_s != null) this.audio.currentTime = Math.max(0, start_s - LEAD_S);
    this.until = end_s == null ? Infinity : end_s + LEAD_S;
    this.audio.play().catch(() => {}); // Rejected when a pause overtakes it.
  }

  // An element without audio still keeps the time that it is given.
  seek(seconds) {
    const within = Math.max(0, Math.min(seconds, this.data.duration_s - LAST_WORD_S));
    this.audio.currentTime = within;
    this.show(within);
    this.transcript.onSeek(within);
    return within;
  }

  stop() {
    this.audio.pause();
    return this.seek(this.audio.currentTime);
  }

  follow() {
    const seconds = this.audio.currentTime;
    if (seconds >= this.until) this.audio.pause();
    this.show(seconds);
    if (!this.audio.paused) requestAnimationFrame(() => this.follow());
  }

  show(seconds) {
    this.toggle.textContent = this.audio.paused ? "Play" : "Pause";
    if (this.audio.src) this.time.textContent = `${clock(seconds)} / ${clock(this.data.duration_s)}`;
    this.timeline.showTime(seconds);
    this.transcript.showTime(this.audio.paused ? -1 : seconds);
  }

  close() {
    this.audio.pause();
    URL.revokeObjectURL(this.audio.src);
    this.timeline.resizing.disconnect();
  }
}

export default keepAlive(Player);
