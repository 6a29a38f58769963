// Keeps the floor's pages up to date. What has not changed stays in place, so that a tap or the focus is not lost.
import "/static/awake.js";
import { poll } from "/static/poll.js";

const RINGS_EVERY_MS = 20000;
const title = document.title;
const sound = new AudioContext();
const soundButton = document.getElementById("sound");
let tag = '""';
let rung = new Set();
let rungAt = 0;

function update(list, fresh, isSame = (shown, item) => shown.isEqualNode(item)) {
  const wanted = [...fresh.children].map((item) => {
    const shown = document.getElementById(item.id);
    return shown && isSame(shown, item) ? shown : item;
  });
  const kept = new Set(wanted);
  for (const item of [...list.children]) if (!kept.has(item)) item.remove();
  wanted.forEach((item, place) => list.children[place] === item || list.insertBefore(item, list.children[place] ?? null));
}

async function parts(response) {
  if (response.redirected) location.assign(response.url);
  return response.redirected ? [] : [...new DOMParser().parseFromString(await response.text(), "text/html").body.children];
}

function chime() {
  [880, 660, 880].forEach((pitch, place) => {
    const [tone, loudness, at] = [new OscillatorNode(sound, { frequency: pitch }), new GainNode(sound), sound.currentTime + place / 4];
    loudness.gain.setValueAtTime(0.5, at).exponentialRampToValueAtTime(0.01, at + 0.5);
    tone.connect(loudness).connect(sound.destination);
    tone.start(at);
    tone.stop(at + 0.5);
  });
}

// For each new call, and again for as long as any waits.
function ring() {
  const waiting = [...document.querySelectorAll("#calls button:enabled")].map((button) => button.value);
  document.title = waiting.length ? `(${waiting.length}) ${title}` : title;
  soundButton.hidden = sound.state === "running";
  if (soundButton.hidden && waiting.some((call) => !rung.has(call) || Date.now() - rungAt > RINGS_EVERY_MS)) {
    [rung, rungAt] = [new Set(waiting), Date.now()];
    chime();
    navigator.vibrate?.([200, 100, 200]);
  }
}

async function show(response) {
  for (const fresh of await parts(response)) update(document.getElementById(fresh.id), fresh);
  tag = response.headers.get("ETag");
  ring();
}

// A browser lets a page sound only once it has been touched.
document.addEventListener("click", () => sound.resume());
setInterval(ring, 1000);
// With no new page, which would be silent again until it was touched.
document.getElementById("answer").addEventListener("submit", (event) => {
  event.preventDefault();
  fetch(event.target.action, { method: "POST", body: new FormData(event.target, event.submitter), redirect: "manual" });
});
const news = document.getElementById("tables") ? "/staff/tables" : "/staff/tables?only=calls";
poll(() => news, 250, show, () => ({ "If-None-Match": tag }), true);
if (document.getElementById("asking")) {
  poll(() => "/staff/asking", 700, async (response) => {
    for (const fresh of await parts(response)) update(document.getElementById(fresh.id), fresh, () => true);
  });
}
