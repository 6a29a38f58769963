// Posts one picture at a time, so a slow link drops frames and never falls behind. iOS refuses WebSockets here.
import "/static/awake.js";

const LONGEST_SIDE = 1920;
const GIVE_UP_MS = 3000;
const [fault, again, advice, video, lenses, lens] = ["fault", "again", "advice", "picture", "lenses", "lens"].map((id) => document.getElementById(id));
const canvas = document.createElement("canvas");
const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
const say = (element, text) => element.textContent === text || (element.textContent = text);
const track = () => video.srcObject?.getVideoTracks()[0];
let mayOpen = true;

async function post(path, body, headers) {
  const giveUp = new AbortController();
  setTimeout(() => giveUp.abort(), GIVE_UP_MS);
  const response = await fetch(path, { method: "POST", body, headers: { Accept: "application/json", ...headers }, signal: giveUp.signal });
  return { status: response.status, ...(await response.json()) };
}

// The key is in the address's fragment, which a browser never sends.
async function claim() {
  const reply = await post("/camera/claim", location.hash.slice(1));
  if (reply.pass) sessionStorage.pass = reply.pass;
  history.replaceState(null, "", location.pathname);
}

async function open() {
  track()?.stop();
  const which = sessionStorage.lens ? { deviceId: sessionStorage.lens } : { facingMode: "environment" };
  try {
    video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { ...which, width: LONGEST_SIDE, height: 1080 } });
    await video.play();
  } catch {
    [mayOpen, again.hidden] = [false, false];
    return say(fault, fault.dataset.noCamera);
  }
  const cameras = (await navigator.mediaDevices.enumerateDevices()).filter((each) => each.kind === "videoinput");
  lens.replaceChildren(...cameras.map((each) => new Option(each.label, each.deviceId, false, each.deviceId === track().getSettings().deviceId)));
}

async function send() {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight));
  const [width, height] = [video.videoWidth, video.videoHeight].map((side) => Math.round(side * scale));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const takenMs = performance.now();
  canvas.getContext("2d", { willReadFrequently: true }).drawImage(video, 0, 0, width, height);
  // toBlob waits for an idle moment, which can be a second away.
  const jpeg = Uint8Array.from(atob(canvas.toDataURL("image/jpeg", 0.85).split(",")[1]), (letter) => letter.charCodeAt(0));
  const reply = await post("/camera/frame", jpeg, { "Content-Type": "image/jpeg", "X-Pass": sessionStorage.pass, "X-Taken-Ms": performance.timeOrigin + takenMs });
  if (reply.status === 403) delete sessionStorage.pass;
  say(fault, reply.lines?.[0] ?? "");
  // Not `hidden`: Safari stops a video that is not laid out.
  video.className = reply.is_aiming ? "" : "unseen";
  lenses.hidden = !reply.is_aiming || lens.length < 2;
  if (reply.advice) say(advice, reply.is_aiming ? reply.advice : advice.dataset.playing);
  return (reply.interval_ms ?? 1000) - (performance.now() - takenMs);
}

async function step() {
  if (location.hash) await claim();
  if (!sessionStorage.pass) {
    track()?.stop();
    say(fault, fault.dataset.notThisPhone);
  } else if (track()?.readyState !== "live") {
    if (mayOpen && !document.hidden) await open();
  } else if (video.paused) {
    await video.play();
  } else if (video.videoWidth && !track().muted) {
    return send();
  }
  return 200;
}

lens.addEventListener("change", () => {
  sessionStorage.lens = lens.value;
  track()?.stop();
});
again.addEventListener("click", () => ([mayOpen, again.hidden] = [true, true]));
for (let failures = 0; ; ) {
  await sleep(
    await step().then(
      (ms) => ((failures = 0), ms),
      () => {
        if (++failures > 2) say(fault, fault.dataset.lost);
        video.className = "unseen";
        return 500;
      },
    ),
  );
}
