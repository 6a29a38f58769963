// Adds each line that the table speaks to a live region, where a screen reader speaks it too.
import "./awake.js";
import { followDeal } from "./hand.js";
import { paragraphs } from "./lines.js";
import { poll } from "./poll.js";
import { followSeats } from "./seat.js";

const MOST_LINES = 8;
const log = document.getElementById("lines");
const now = document.getElementById("now");

function add(lines) {
  // A phone that was asleep has missed more than is worth hearing.
  log.append(...paragraphs(lines.slice(-MOST_LINES)));
  while (log.children.length > MOST_LINES) log.firstElementChild.remove();
}

// Replacing a line that has not changed would move a screen reader's place in it.
function describe(lines) {
  lines.forEach((line, index) => {
    const shown = now.children[index];
    if (!shown) now.append(...paragraphs([line]));
    else if (shown.textContent !== line) shown.textContent = line;
  });
  while (now.children.length > lines.length) now.lastElementChild.remove();
}

async function take(response) {
  const news = await response.json();
  if (news.language !== document.documentElement.lang) return location.reload();
  log.dataset.place = news.place;
  describe(news.table);
  add(news.lines);
  followSeats(news);
  followDeal(news.deal);
}

poll(() => `/companion/news?after=${log.dataset.place}&language=${document.documentElement.lang}`, 500, take);
// What the table last said may no longer be true.
const lost = document.getElementById("lost");
new MutationObserver(() => lost.textContent && describe([lost.textContent])).observe(lost, { childList: true });
document.getElementById("describe").addEventListener("click", () => {
  add([[...now.children].map((line) => line.textContent).join(" ")]);
});
