// The chime.

import { getStored } from "./storage.js";

/** @type {AudioContext | undefined} */
let audio;

/** Browsers allow sound only after a touch or a key, so this is called on each. */
export function unlockAudio() {
  if ("AudioContext" in window) audio ??= new AudioContext();
  audio?.resume().catch(() => {});
}

export function chime() {
  if (audio?.state !== "running" || getStored("muted", false)) return;
  for (const [index, frequency] of [660, 880].entries()) {
    const start = audio.currentTime + index * 0.09;
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
    volume.gain.setValueAtTime(0.12, start).exponentialRampToValueAtTime(0.001, start + 0.25);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.25);
  }
}
