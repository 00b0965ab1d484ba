const PIECE_MS = 500;
const PCM = "audio/webm;codecs=pcm";
const DEVICE_KEY = "cogvox-microphone";

const MICROPHONE_PROBLEMS = {
  NotAllowedError:
    "The browser was not allowed to use the microphone. Click the icon at the left of the address bar, allow the microphone, and try again. You can also upload a recording under New visit.",
  NotFoundError: "No microphone was found. Plug one in, and try again.",
  NotReadableError: "The microphone is in use by another program. Close that program, and try again.",
};

// The browser's own processing moves jitter and shimmer by a fifth, so all of it is off.
async function openMicrophone() {
  if (!navigator.mediaDevices) throw new Error("The browser allows recording only over HTTPS, or on this computer itself.");
  const deviceId = localStorage.getItem(DEVICE_KEY);
  const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false, voiceIsolation: false, channelCount: 1 };
  try {
    return await navigator.mediaDevices.getUserMedia({ audio: deviceId ? { ...audio, deviceId: { exact: deviceId } } : audio });
  } catch (error) {
    if (error.name === "OverconstrainedError") {
      localStorage.removeItem(DEVICE_KEY);
      throw new Error("The microphone chosen earlier is not connected. Plug it in and choose it, or try again to use the default one.");
    }
    throw new Error(MICROPHONE_PROBLEMS[error.name] ?? `The microphone could not be opened (${error.name}).`);
  }
}

class Microphone {
  constructor(stream) {
    this.stream = stream;
    this.track = stream.getAudioTracks()[0];
    this.context = new AudioContext();
    this.source = this.context.createMediaStreamSource(stream);
    this.analyser = new AnalyserNode(this.context, { fftSize: 4096 });
    this.source.connect(this.analyser);
    this.samples = new Float32Array(this.analyser.fftSize);
  }

  get description() {
    const settings = this.track.getSettings();
    return {
      microphone: this.track.label.replace(/^(Default|Communications) - /, "") || "Microphone",
      rate: settings.sampleRate ?? this.context.sampleRate,
      echo_cancellation: Boolean(settings.echoCancellation),
      noise_suppression: Boolean(settings.noiseSuppression),
      auto_gain_control: Boolean(settings.autoGainControl),
    };
  }

  get peakDb() {
    this.analyser.getFloatTimeDomainData(this.samples);
    return 20 * Math.log10(this.samples.reduce((peak, x) => Math.max(peak, Math.abs(x)), 1e-5));
  }

  // Hands over lossless audio piece by piece. Resolves to a function that stops after the last.
  record(onPiece) {
    return window.MediaRecorder?.isTypeSupported(PCM) ? this.recordWebm(onPiece) : this.recordWav(onPiece);
  }

  // Preferred, as it runs outside the page and leaves no gaps under load.
  async recordWebm(onPiece) {
    const recorder = new MediaRecorder(this.stream, { mimeType: PCM });
    const stopped = new Promise((resolve) => (recorder.onstop = resolve));
    recorder.ondataavailable = ({ data }) => data.size && onPiece(data);
    recorder.start(PIECE_MS);
    return () => {
      if (recorder.state !== "inactive") recorder.stop();
      return stopped;
    };
  }

  async recordWav(onPiece) {
    const tap = `registerProcessor("tap", class extends AudioWorkletProcessor {
      process([[samples]]) { if (samples) this.port.postMessage(samples.slice()); return true; } });`;
    await this.context.audioWorklet.addModule(URL.createObjectURL(new Blob([tap], { type: "text/javascript" })));
    const node = new AudioWorkletNode(this.context, "tap", { numberOfOutputs: 0 });
    const rate = this.context.sampleRate;
    const unknown = 0xffffffff;
    const floatMono = [16, 0x10003, rate, 4 * rate, 0x200004];
    const parts = ["RIFF", Uint32Array.of(unknown), "WAVEfmt ", Uint32Array.from(floatMono), "data", Uint32Array.of(unknown)];
    const flush = () => parts.length && onPiece(new Blob(parts.splice(0)));
    node.port.onmessage = ({ data }) => parts.push(data) * data.length >= (rate * PIECE_MS) / 1000 && flush();
    this.source.connect(node);
    return async () => {
      node.port.onmessage = null;
      flush();
    };
  }

  close() {
    this.track.stop();
    this.context.close();
  }
}

// One take on its way to the server, in order. It outlasts a restart of the server.
class Take {
  static async begin(request, onTrouble) {
    const response = await fetch("/api/takes", { method: "POST", body: JSON.stringify(request) }).catch(() => {
      throw new Error("Cogvox can't be reached. Check that it is still running.");
    });
    if (!response.ok) throw new Error(response.status === 401 ? "Reload the page, and open Cogvox again." : await response.text());
    return new Take((await response.json()).id, onTrouble);
  }

  constructor(id, onTrouble) {
    Object.assign(this, { id, onTrouble, pieces: [], turns: [], size: 0, sent: Promise.resolve() });
  }

  add(piece) {
    // The page is not cleared at sign-out while it holds one of these.
    (window.unsentTakes ??= new Set()).add(this);
    const offset = this.size;
    this.pieces.push(piece);
    this.size += piece.size;
    const turns = this.turns.map(({ start_s, end_s }) => ({ start_s: +start_s.toFixed(2), end_s: +end_s.toFixed(2) }));
    const headers = { "X-Examiner-Turns": JSON.stringify(turns) };
    this.queue(`pieces?offset=${offset}`, { method: "PUT", body: piece, headers });
  }

  // Resolves to whether the server has it all.
  async finish() {
    this.ended = true;
    await this.queue("finish", { method: "POST" });
    window.unsentTakes?.delete(this);
    return !this.refusal;
  }

  queue(path, options) {
    return (this.sent = this.sent.then(async () => {
      while (!this.refusal) {
        const response = await fetch(`/api/takes/${this.id}/${path}`, options).catch(() => null);
        if (response?.ok) return this.onTrouble(null);
        const reason = response && [400, 404, 409, 507].includes(response.status) ? await response.text() : null;
        if (reason && response.status !== 507) this.refusal = reason;
        const wait = response?.status === 401 ? "You are signed out. Keep this page open: the recording is sent once you are back in." : "Cogvox can't be reached. Keep this page open: the recording is sent as soon as it is back.";
        this.onTrouble(reason ?? wait);
        await new Promise((resolve) => setTimeout(resolve, 1000));
      }
    }));
  }
}
