const SPEAKERS = { patient: "Patient", examiner: "Examiner" };
const OTHER = { patient: "examiner", examiner: "patient" };
const MAX_TYPED = 500;

// The words, turn by turn, and the bar in which a selected run of them is corrected or new ones are added.
class Transcript {
  constructor(play, send, stop) {
    Object.assign(this, { play, send, stop, items: null, buttons: [], addAt: null });
    this.input = h("input", { "aria-label": "What was said", autocomplete: "off", spellcheck: "false", placeholder: "Type the words that were missed" });
    this.place = h("span", { class: "time" });
    this.remove = h("button", { type: "button", class: "button", onclick: () => this.rewrite("") }, "Delete");
    this.reassign = h("button", { type: "button", class: "button", onclick: () => this.giveAway(this.selected) });
    this.editor = h("form", { class: "row editor", hidden: true, onsubmit: (event) => {
        event.preventDefault();
        if (this.range) this.rewrite(this.input.value);
        else this.insert(this.input.value);
      } },
      this.place,
      this.input,
      h("button", { class: "button primary" }, "Save"),
      this.remove,
      this.reassign,
      h("button", { type: "button", class: "button", onclick: () => this.select(null) }, "Close"));
    this.add = h("button", { class: "button", onclick: () => this.beginAdding() }, "Add words at the playhead");
    this.hint = h("div", { class: "row editor" },
      h("p", { class: "quiet" }, "Click a word to hear and correct it; Shift-click selects several. ", h("span", { class: "doubtful" }, "Underlined"), " words are doubtful."),
      this.add);
    this.turns = h("div", { class: "turns", role: "group", "aria-label": "Transcript", onkeydown: (event) => this.onKey(event) });
    this.element = h("div", {}, this.turns, this.editor, this.hint);
    this.editor.addEventListener("keydown", (event) => event.key === "Escape" && this.select(null));
  }

  update(items, revision) {
    this.element.hidden = !items;
    if (!items || JSON.stringify(items) === JSON.stringify(this.items)) return void (this.revision = revision);
    const resumeAt = this.range?.[0];
    Object.assign(this, { items, revision });
    this.buttons = items.map((item, index) => this.word(item, index));
    const turns = [];
    items.forEach((item, index) => {
      if (item.speaker !== turns.at(-1)?.speaker) turns.push({ speaker: item.speaker, from: index });
      turns.at(-1).to = index + 1;
    });
    this.turns.replaceChildren(...turns.map((turn) => this.turn(turn)));
    if (!items.length) this.turns.append(h("p", { class: "quiet" }, "No words were heard. If some were said, move the playhead to them and add them."));
    this.range = null;
    if (this.addAt == null) this.select(null);
    const next = this.buttons[resumeAt ?? 0] ?? this.buttons.at(-1);
    if (next) next.tabIndex = 0;
    if (resumeAt != null) next?.focus({ preventScroll: true });
  }

  word(item, index) {
    const onclick = (event) => {
      const anchor = event.shiftKey && this.range ? this.range[0] : index;
      this.select([Math.min(anchor, index), Math.max(anchor, index)]);
      this.play(this.span(this.selected));
    };
    const label = { pause: `${(item.end_s - item.start_s).toFixed(1)} s`, missed: "speech not recognised" }[item.kind] ?? item.text + item.punctuation;
    const description = { pause: `Pause of ${label}`, doubtful: `${item.text}, doubtful` }[item.kind];
    return h("button", { class: `word ${item.kind}`, tabindex: -1, "aria-label": description, onclick }, label);
  }

  turn({ speaker, from, to }) {
    const title = "Select this whole turn";
    return h("div", { class: `turn ${speaker}` },
      h("button", { class: "speaker", title, onclick: () => this.select([from, to - 1]) }, SPEAKERS[speaker]),
      h("p", {}, this.buttons.slice(from, to).flatMap((button) => [button, " "])));
  }

  get selected() {
    return this.items.slice(this.range[0], this.range[1] + 1);
  }

  span(items) {
    return { start_s: items[0].start_s, end_s: items.at(-1).end_s };
  }

  select(range) {
    const opener = this.range ? this.buttons[this.range[0]] : this.addAt != null && this.add;
    Object.assign(this, { range, addAt: null });
    this.showEditor();
    if (!range) return void (opener && opener.focus({ preventScroll: true }));
    this.input.value = this.selected.map((item) => item.text + item.punctuation).filter(Boolean).join(" ");
    this.input.maxLength = this.input.value.length + MAX_TYPED;
    this.reassign.textContent = `Said by the ${OTHER[this.selected[0].speaker]}`;
    if (matchMedia("(pointer: fine)").matches) this.input.select(), this.input.focus({ preventScroll: true });
  }

  beginAdding() {
    Object.assign(this, { range: null, addAt: this.stop() });
    Object.assign(this.input, { value: "", maxLength: MAX_TYPED });
    this.showEditor();
    this.input.focus();
  }

  // The place follows a seek but not playback, so that the clinician can listen while typing.
  onSeek(seconds) {
    if (this.addAt == null) return;
    this.addAt = seconds;
    this.showEditor();
  }

  showEditor() {
    const { range } = this;
    const adding = this.addAt != null;
    this.buttons.forEach((button, index) => button.classList.toggle("selected", Boolean(range) && index >= range[0] && index <= range[1]));
    this.editor.hidden = !range && !adding;
    this.hint.hidden = !this.editor.hidden;
    this.remove.hidden = this.reassign.hidden = adding;
    this.place.hidden = !adding;
    if (adding) this.place.textContent = `At ${clock(this.addAt)}, the patient said`;
  }

  insert(text) {
    if (text.trim()) this.send({ revision: this.revision, edit: { kind: "insert", at_s: this.addAt, text } });
    this.select(null);
  }

  rewrite(text) {
    this.send({ revision: this.revision, edit: { kind: "rewrite", span: this.span(this.selected), text } });
    this.select(null);
  }

  giveAway(items) {
    this.send({ revision: this.revision, edit: { kind: "reassign", span: this.span(items), speaker: OTHER[items[0].speaker] } });
    this.select(null);
  }

  onKey(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const next = step && this.buttons[this.buttons.indexOf(event.target) + step];
    if (!next) return;
    event.preventDefault();
    event.target.tabIndex = -1;
    next.tabIndex = 0;
    next.focus();
  }

  showTime(seconds) {
    const now = this.buttons[this.items?.findIndex((item) => item.start_s <= seconds && seconds < item.end_s)];
    if (now === this.heard) return;
    this.heard?.classList.remove("heard");
    now?.classList.add("heard");
    this.heard = now;
  }
}
