// Keeps the picture of the kit's screen up to date.
import { poll } from "./poll.js";

const screen = document.getElementById("screen");
let tag = `"${screen.dataset.tag ?? ""}"`;

async function show(response) {
  screen.innerHTML = await response.text();
  tag = response.headers.get("ETag");
}

poll(() => "/screen.svg", 1000, show, () => ({ "If-None-Match": tag }));
