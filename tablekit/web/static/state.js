// Keeps the staff page's health up to date, and fetches the camera's picture when asked.
import { poll } from "./poll.js";

const health = document.getElementById("health");
const picture = document.getElementById("picture");
const fault = document.getElementById("no-picture");

poll(() => "/staff", 3000, async (response) => {
  if (response.redirected) return location.assign(response.url);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("health");
  if (!fresh.isEqualNode(health)) health.replaceChildren(...fresh.childNodes);
});

document.getElementById("look").addEventListener("click", async () => {
  const response = await fetch("/staff/camera.jpg", { headers: { Accept: "application/json" } });
  if (response.redirected) return location.assign(response.url);
  URL.revokeObjectURL(picture.src);
  picture.hidden = !response.ok;
  fault.textContent = response.ok ? "" : (await response.json()).lines[0];
  if (response.ok) picture.src = URL.createObjectURL(await response.blob());
});
