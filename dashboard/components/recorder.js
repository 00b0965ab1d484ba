// A key is pressed a moment after its owner starts to speak.
const REACTION_S = 0.2;
const QUIET_DB = -35;
const CLIPPING_DB = -0.2;

class Recorder {
  constructor(root) {
    this.root = root;
    this.state = "idle";
    this.instruction = h("p", { class: "instruction" });
    this.picture = h("img", { alt: "The picture to describe", hidden: true });
    this.main = h("button", { class: "button primary main", onclick: () => (this.state === "idle" ? this.start() : this.stop()) });
    this.hold = h("button", { class: "button hold", "aria-pressed": "false" }, "Hold while you speak (or hold Space)");
    this.timer = h("span", { class: "timer", role: "timer" });
    this.level = h("span");
    this.devices = h("select", { "aria-label": "Microphone", onchange: () => this.chooseDevice() });
    this.fullScreen = h("button", { class: "button", onclick: () => this.toggleFullScreen() }, "Full screen");
    this.message = h("p", { role: "status" });
    this.rescue = h("button", { class: "button", hidden: true, onclick: () => this.download() }, "Save this take as a file");
    this.playback = h("audio", { controls: true, hidden: true, "aria-label": "Listen back" });
    const meter = h("span", { class: "meter", role: "img", "aria-label": "Microphone level" }, this.level);
    root.append(
      this.instruction,
      h("div", { class: "row" }, this.main, this.timer, meter, this.hold, this.devices, this.fullScreen),
      h("div", { class: "row" }, this.playback, this.message, this.rescue),
      this.picture,
    );
    this.listen();
    this.listDevices();
  }

  listen() {
    this.listening = new AbortController();
    const on = (target, type, handler) => target.addEventListener(type, handler, { signal: this.listening.signal, capture: true });
    const space = (down) => (event) => {
      if (event.code !== "Space" || this.state !== "recording") return;
      event.preventDefault();
      this.markExaminer(down);
    };
    on(window, "keydown", space(true));
    on(window, "keyup", space(false));
    on(window, "blur", (event) => event.target === window && this.markExaminer(false));
    on(this.hold, "pointerdown", (event) => {
      this.hold.setPointerCapture(event.pointerId);
      this.markExaminer(true);
    });
    on(this.hold, "lostpointercapture", () => this.markExaminer(false));
    on(this.hold, "contextmenu", (event) => event.preventDefault());
    on(window, "beforeunload", (event) => this.trouble && event.preventDefault());
    if (navigator.mediaDevices) on(navigator.mediaDevices, "devicechange", () => this.listDevices());
  }

  update(data) {
    this.data = data;
    this.instruction.textContent = data.instruction;
    this.fullScreen.hidden = !data.pictureShown || !document.fullscreenEnabled;
    if (data.pictureShown) this.picture.src = `/api/pictures/${data.picture}`;
    if (data.saved !== this.saved) this.loadPlayback(data.saved);
    this.draw();
  }

  async loadPlayback(id) {
    this.saved = id;
    const audio = id && (await fetchAudio(id).catch(() => null));
    if (id !== this.saved) return;
    URL.revokeObjectURL(this.playback.src);
    if (audio) this.playback.src = URL.createObjectURL(audio);
    else this.playback.removeAttribute("src");
    this.draw();
  }

  draw() {
    const idle = this.state === "idle";
    const toStart = !this.data.task ? "Test the microphone" : this.saved ? "Record again" : "Start recording";
    this.main.textContent = { idle: toStart, opening: "Starting", testing: "Stop", recording: "Stop", saving: "Saving" }[this.state];
    this.main.disabled = ["opening", "saving"].includes(this.state);
    this.main.classList.toggle("primary", !(idle && this.saved));
    this.root.dataset.state = this.state;
    this.hold.hidden = this.state !== "recording";
    this.devices.hidden = !(idle || this.state === "testing") || !this.devices.length;
    this.playback.hidden = !idle || !this.playback.hasAttribute("src");
    // Once it is described, the picture makes way for the next step's button.
    this.picture.hidden = !this.data.pictureShown || Boolean(idle && this.saved);
    this.timer.hidden = !this.data.task;
    this.timer.textContent = `${clock(this.state === "recording" ? this.elapsed : 0)} / ${clock(this.data.limit_s)}`;
  }

  enter(state) {
    this.state = state;
    this.draw();
  }

  say(text, needsAttention = false) {
    if (this.message.textContent !== text) this.message.textContent = text;
    this.message.className = needsAttention ? "attention" : "";
  }

  async listDevices() {
    const all = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
    const chosen = localStorage.getItem(DEVICE_KEY);
    const named = all.filter((device) => device.kind === "audioinput" && device.label);
    this.devices.replaceChildren(...named.map(({ deviceId, label }) => h("option", { value: deviceId, selected: deviceId === chosen }, label)));
    if (this.data) this.draw();
  }

  chooseDevice() {
    localStorage.setItem(DEVICE_KEY, this.devices.value);
    if (this.state === "testing") this.stop().then(() => this.start());
  }

  get elapsed() {
    return (performance.now() - this.startedAt) / 1000;
  }

  async start() {
    const { visit, task, picture } = this.data;
    this.enter("opening");
    this.say("");
    this.playback.pause();
    this.rescue.hidden = true;
    this.take = this.trouble = null;
    try {
      this.microphone = new Microphone(await openMicrophone());
      this.listDevices();
      if (task) {
        const take = await Take.begin({ visit, task, picture, capture: this.microphone.description }, (text) => this.showTrouble(text));
        this.take = take;
        this.stopCapture = await this.microphone.record((piece) => {
          this.extendTurn();
          take.add(piece);
          this.tick();
        });
      }
    } catch (error) {
      this.microphone?.close();
      this.microphone = null;
      this.say(error.message, true);
      return this.enter("idle");
    }
    this.startedAt = performance.now();
    this.loudestDb = -100;
    this.clippedAt = -Infinity;
    this.microphone.track.onended = () => this.stop().then(() => this.say("The microphone was disconnected. What was heard until then is saved.", true));
    this.ticker = setInterval(() => this.tick(), 80);
    this.enter(task ? "recording" : "testing");
    this.main.focus();
    if (this.listening.signal.aborted) this.stop();
  }

  tick() {
    if (!["recording", "testing"].includes(this.state)) return;
    const peakDb = this.microphone.peakDb;
    this.loudestDb = Math.max(this.loudestDb, peakDb);
    if (peakDb > CLIPPING_DB) this.clippedAt = this.elapsed;
    this.level.style.width = `${Math.max(0, 100 + (peakDb * 100) / 60)}%`;
    if (!this.trouble) this.judgeLevel();
    if (this.elapsed >= this.data.limit_s || this.take?.refusal) this.stop();
    else this.draw();
  }

  judgeLevel() {
    const testing = this.state === "testing";
    if (this.elapsed - this.clippedAt < 3) this.say("Too loud. Move the microphone away, or turn it down.", true);
    else if (this.loudestDb > QUIET_DB) this.say(testing ? "The level is good." : "Recording");
    else if (this.elapsed > 5) this.say("Hardly any sound so far. Check the microphone, or move it closer.", true);
    else this.say(testing ? "Listening" : "Recording");
  }

  markExaminer(down) {
    if (down && !this.turn && this.state === "recording") {
      this.turn = { start_s: Math.max(0, this.elapsed - REACTION_S), end_s: this.elapsed };
      this.take.turns.push(this.turn);
    } else if (!down) {
      this.extendTurn();
      this.turn = null;
    }
    this.hold.setAttribute("aria-pressed", Boolean(this.turn));
  }

  extendTurn() {
    if (this.turn) this.turn.end_s = this.elapsed;
  }

  showTrouble(text) {
    if (text || this.trouble) this.say(text ?? "", true);
    this.trouble = text;
    this.rescue.hidden = !text;
  }

  async stop() {
    if (!["recording", "testing"].includes(this.state)) return;
    const take = this.take;
    clearInterval(this.ticker);
    this.markExaminer(false);
    this.enter("saving");
    this.level.style.width = 0;
    if (take) await this.stopCapture();
    this.microphone.close();
    this.microphone = null;
    if (document.fullscreenElement) document.exitFullscreen();
    if (take && (await take.finish())) {
      this.say("");
      if (!this.listening.signal.aborted) this.send(take.id);
    }
    this.enter("idle");
  }

  download() {
    const extension = this.take.pieces[0]?.type ? "webm" : "wav";
    h("a", { href: URL.createObjectURL(new Blob(this.take.pieces)), download: `take.${extension}` }).click();
  }

  toggleFullScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else this.root.requestFullscreen();
  }

  // Leaving the page ends the take, which is then saved under the visit it began in.
  close() {
    this.listening.abort();
    this.playback.pause();
    this.stop();
  }
}

export default keepAlive(Recorder);
