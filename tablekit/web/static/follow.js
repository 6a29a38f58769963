// Adds each line that the table speaks to a live region, where a screen reader speaks it too.
import { paragraphs } from "./lines.js";
import { poll } from "./poll.js";

const MOST_LINES = 8;
const log = document.getElementById("lines");
const now = document.getElementById("now");

function add(lines) {
  // A phone that was asleep has missed more than is worth hearing.
  log.append(...paragraphs(lines.slice(-MOST_LINES)));
  while (log.children.length > MOST_LINES) log.firstElementChild.remove();
}

async function take(response) {
  const news = await response.json();
  if (news.language !== document.documentElement.lang) return location.reload();
  log.dataset.place = news.place;
  // Replacing text that has not changed would move a screen reader's place in it.
  if (now.textContent !== news.now) now.textContent = news.now;
  add(news.lines);
}

poll(() => `/companion/news?after=${log.dataset.place}`, 500, take);
document.getElementById("describe").addEventListener("click", () => add([now.textContent]));
