const SPEAKERS = { patient: "Patient", examiner: "Examiner" };
const OTHER = { patient: "examiner", examiner: "patient" };

// The words, turn by turn, and the bar in which a selected run of them is corrected.
class Transcript {
  constructor(play, send) {
    Object.assign(this, { play, send, items: [], buttons: [] });
    this.input = h("input", { "aria-label": "What was said", autocomplete: "off", spellcheck: "false", maxlength: 500 });
    this.reassign = h("button", { type: "button", class: "button", onclick: () => this.giveAway(this.selected) });
    this.editor = h("form", { class: "row editor", hidden: true, onsubmit: (event) => {
        event.preventDefault();
        this.rewrite(this.input.value);
      } },
      this.input,
      h("button", { class: "button primary" }, "Save"),
      h("button", { type: "button", class: "button", onclick: () => this.rewrite("") }, "Delete"),
      this.reassign,
      h("button", { type: "button", class: "button", onclick: () => this.select(null) }, "Close"));
    this.hint = h("p", { class: "quiet editor" },
      "Click a word to hear and correct it; Shift-click selects several. ", h("span", { class: "doubtful" }, "Underlined"), " words are doubtful.");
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
    if (!items.length) this.turns.append(h("p", { class: "quiet" }, "No words were heard."));
    this.range = null;
    this.select(null);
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
    if (!range && this.range) this.buttons[this.range[0]].focus({ preventScroll: true });
    this.range = range;
    this.buttons.forEach((button, index) => button.classList.toggle("selected", Boolean(range) && index >= range[0] && index <= range[1]));
    this.editor.hidden = !range;
    this.hint.hidden = Boolean(range);
    if (!range) return;
    this.input.value = this.selected.map((item) => item.text).filter(Boolean).join(" ");
    this.input.placeholder = "Type the words that were missed";
    this.reassign.textContent = `Said by the ${OTHER[this.selected[0].speaker]}`;
    if (matchMedia("(pointer: fine)").matches) this.input.select(), this.input.focus({ preventScroll: true });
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
    const now = this.buttons[this.items.findIndex((item) => item.start_s <= seconds && seconds < item.end_s)];
    if (now === this.heard) return;
    this.heard?.classList.remove("heard");
    now?.classList.add("heard");
    this.heard = now;
  }
}
