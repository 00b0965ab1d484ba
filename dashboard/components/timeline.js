const PITCH_HZ = [50, 400];
const LANES = { speakers: [0, 14], wave: [18, 56], spectrogram: [78, 96] };
const HEIGHT = 194;
const KEY_STEPS_S = { ArrowLeft: -1, ArrowRight: 1, PageDown: -10, PageUp: 10, Home: -Infinity, End: Infinity };

// Speakers and pauses, the waveform, and pitch over the spectrogram, on one time axis.
class Timeline {
  constructor(onClick, onStep) {
    this.canvas = h("canvas", { role: "img", "aria-label": "Timeline of speakers, pauses, waveform, pitch and spectrogram" });
    this.playhead = h("div", { class: "playhead" });
    this.strip = h("div", { class: "strip" }, this.canvas, this.playhead);
    this.element = h("div", { class: "timeline", tabindex: 0, role: "slider", "aria-label": "Playhead on the timeline", "aria-valuenow": 0 }, this.strip);
    this.canvas.onclick = (event) => onClick((event.offsetX / this.canvas.clientWidth) * this.data.duration_s);
    this.element.onkeydown = (event) => {
      const step = KEY_STEPS_S[event.key];
      if (!step || event.altKey || event.metaKey) return;
      event.preventDefault();
      onStep(event.shiftKey ? step / 10 : step);
    };
    this.resizing = new ResizeObserver(() => this.draw());
    this.resizing.observe(this.strip);
  }

  update(data) {
    if (data.hasAudio && data.id !== this.data?.id) {
      this.spectrogram = h("img", { src: `/api/recordings/${data.id}/spectrogram`, onload: () => this.draw() });
    }
    this.data = data;
    this.element.ariaValueMax = data.duration_s;
    this.draw();
  }

  async showWave(wav) {
    const buffer = await new OfflineAudioContext(1, 1, 16000).decodeAudioData(await wav.arrayBuffer());
    this.samples = buffer.getChannelData(0);
    this.draw();
  }

  zoom(factor) {
    this.strip.style.width = `${100 * factor}%`;
  }

  showTime(seconds) {
    Object.assign(this.element, { ariaValueNow: seconds.toFixed(1), ariaValueText: clock(seconds) });
    const x = (seconds / this.data.duration_s) * this.strip.clientWidth;
    this.playhead.style.left = `${Math.min(x, this.strip.clientWidth - 2)}px`;
    const { scrollLeft, clientWidth } = this.element;
    if (x < scrollLeft || x > scrollLeft + clientWidth) this.element.scrollLeft = x - 20;
  }

  draw() {
    const width = this.strip.clientWidth;
    if (!this.data || !width) return;
    Object.assign(this.canvas, { width: width * devicePixelRatio, height: HEIGHT * devicePixelRatio });
    const pen = this.canvas.getContext("2d");
    const style = getComputedStyle(this.canvas);
    const colour = (name) => style.getPropertyValue(name);
    const x = (seconds) => (seconds / this.data.duration_s) * width;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `11px ${style.fontFamily}`;

    const [top, height] = LANES.speakers;
    const bars = (spans, fill, from, size) => {
      pen.fillStyle = fill;
      for (const [start, end] of spans) pen.fillRect(x(start), from, Math.max(1, x(end) - x(start)), size);
    };
    bars(this.data.pauses, colour("--pause"), top, LANES.wave[0] + LANES.wave[1]);
    bars(this.data.patient, colour("--st-primary-color"), top + height / 2, height / 2);
    bars(this.data.examiner, colour("--examiner"), top, height / 2);
    pen.fillStyle = style.color;
    if (this.samples) this.drawWave(pen, width);
    if (this.spectrogram?.naturalWidth) pen.drawImage(this.spectrogram, 0, LANES.spectrogram[0], width, LANES.spectrogram[1]);
    this.drawPitch(pen, width, colour("--condition"));
    pen.fillStyle = style.color;
    const step = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600].find((seconds) => x(seconds) > 55);
    for (let seconds = 0; x(seconds) < width - 25; seconds += step) {
      pen.fillRect(x(seconds), HEIGHT - 19, 1, 5);
      pen.fillText(clock(seconds), x(seconds), HEIGHT - 3);
    }
  }

  drawWave(pen, width) {
    const [top, height] = LANES.wave;
    const peaks = new Float32Array(width);
    const scale = width / this.samples.length;
    for (let i = 0; i < this.samples.length; i++) {
      const column = (i * scale) | 0;
      peaks[column] = Math.max(peaks[column], Math.abs(this.samples[i]));
    }
    const loudest = Math.max(...peaks) || 1;
    pen.globalAlpha = 0.7;
    peaks.forEach((peak, column) => {
      const size = Math.max(1, (peak / loudest) * height);
      pen.fillRect(column, top + (height - size) / 2, 1, size);
    });
    pen.globalAlpha = 1;
  }

  drawPitch(pen, width, fill) {
    const [top, height] = LANES.spectrogram;
    const [low, high] = PITCH_HZ;
    const y = (hz) => top + height * (1 - Math.log(hz / low) / Math.log(high / low));
    const { pitch } = this.data;
    pen.fillStyle = fill;
    pitch.forEach((hz, i) => hz > low && hz < high && pen.fillRect((i / pitch.length) * width, y(hz) - 1, 2, 2));
    pen.fillStyle = getComputedStyle(this.canvas).color;
    pen.textAlign = "right";
    for (const hz of [100, 200, 300]) pen.fillText(`${hz} Hz`, width - 2, y(hz) + 4);
    pen.textAlign = "left";
  }
}
