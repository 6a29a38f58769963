// Sends a photo of a hand. A file input needs no HTTPS, as the live camera would.
import { paragraphs } from "./lines.js";

const SEND_AS_IS_BYTES = 1_500_000;
const LONGEST_SIDE_PX = 2200;
const GIVE_UP_MS = 20000;
const input = document.getElementById("photo");
const hand = document.getElementById("hand");
const buttons = document.getElementById("hand-buttons");
const words = input.dataset;
let latest = null;

function tell(lines, isAnswer = true) {
  hand.replaceChildren(...paragraphs(lines));
  buttons.hidden = !isAnswer;
}

// Café Wi-Fi is slower than the reading. This also turns whatever the phone can open into a JPEG.
async function smaller(file) {
  if (file.size <= SEND_AS_IS_BYTES && /jpeg|png/.test(file.type)) return file;
  try {
    const photo = await createImageBitmap(file);
    const share = Math.min(1, LONGEST_SIDE_PX / Math.max(photo.width, photo.height));
    const canvas = document.createElement("canvas");
    Object.assign(canvas, { width: Math.round(photo.width * share), height: Math.round(photo.height * share) });
    const pen = Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" });
    pen.drawImage(photo, 0, 0, canvas.width, canvas.height);
    photo.close();
    return (await new Promise((done) => canvas.toBlob(done, "image/jpeg", 0.85))) ?? file;
  } catch {
    return file;
  }
}

async function read(file) {
  if (file.type && !file.type.startsWith("image/")) return [words.notPicture];
  const body = await smaller(file);
  if (body.size > Number(words.mostBytes)) return [words.tooLarge];
  const giveUp = new AbortController();
  setTimeout(() => giveUp.abort(), GIVE_UP_MS);
  try {
    const headers = { Accept: "application/json" };
    const response = await fetch("/companion/hand", { method: "POST", body, headers, signal: giveUp.signal });
    return (await response.json()).lines;
  } catch {
    return [words.notSent];
  }
}

input.addEventListener("change", async () => {
  const [file] = input.files;
  if (!file) return;
  latest = file;
  tell([words.reading], false);
  const lines = await read(file);
  // A slow answer about an earlier photo must not replace a later one.
  if (file !== latest) return;
  latest = null;
  input.value = "";
  tell(lines);
});

document.getElementById("again").addEventListener("click", () => {
  // A screen reader speaks only a change.
  const lines = [...hand.children];
  hand.replaceChildren();
  setTimeout(() => hand.append(...lines), 150);
});

document.getElementById("hide").addEventListener("click", () => {
  tell([], false);
  input.focus();
});
