// Sends a photo of a hand. A file input gives the phone's own camera screen, which a screen reader can work.
import { paragraphs } from "./lines.js";
import { who } from "./seat.js";

const SEND_AS_IS_BYTES = 1_500_000;
const LONGEST_SIDE_PX = 2200;
const GIVE_UP_MS = 20000;
const input = document.getElementById("photo");
const hand = document.getElementById("hand");
const buttons = document.getElementById("hand-buttons");
const words = input.dataset;
const show = document.getElementById("show");
let latest = null;
let told = { lines: [] };

// A secret is in the page for the screen reader, and out of sight until the player asks.
function conceal(isConcealed) {
  hand.classList.toggle("unseen", isConcealed);
  document.getElementById("not-shown").hidden = !isConcealed;
  show.textContent = isConcealed ? words.show : words.hide;
}

function tell(answer) {
  told = answer;
  conceal(Boolean(answer.secret));
  hand.replaceChildren(...paragraphs(answer.lines));
  if (!answer.secret && buttons.contains(document.activeElement)) input.focus();
  buttons.hidden = !answer.secret;
}

export function followDeal(deal) {
  if (told.secret && told.deal !== deal) tell({ lines: [words.forgotten] });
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
  if (file.type && !file.type.startsWith("image/")) return { lines: [words.notPicture] };
  const body = await smaller(file);
  if (body.size > Number(words.mostBytes)) return { lines: [words.tooLarge] };
  const giveUp = new AbortController();
  setTimeout(() => giveUp.abort(), GIVE_UP_MS);
  try {
    const headers = { Accept: "application/json" };
    const asked = new URLSearchParams({ ...who(), language: document.documentElement.lang });
    const response = await fetch(`/companion/hand?${asked}`, { method: "POST", body, headers, signal: giveUp.signal });
    return await response.json();
  } catch {
    return { lines: [words.notSent] };
  }
}

input.addEventListener("change", async () => {
  const [file] = input.files;
  if (!file) return;
  latest = file;
  tell({ lines: [words.reading] });
  const answer = await read(file);
  // A slow answer about an earlier photo must not replace a later one.
  if (file !== latest) return;
  latest = null;
  input.value = "";
  tell(answer);
});

document.getElementById("again").addEventListener("click", () => {
  // A screen reader speaks only a change.
  hand.replaceChildren();
  setTimeout(() => hand.replaceChildren(...paragraphs(told.lines)), 150);
});

show.addEventListener("click", () => conceal(!hand.classList.contains("unseen")));
