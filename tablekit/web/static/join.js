// A player's seat. The pass stays on the phone, and stops working when the evening ends.
import { poll } from "./poll.js";

const GIVE_UP_MS = 6000;
const byId = (id) => document.getElementById(id);
const make = (tag, values) => Object.assign(document.createElement(tag), values);
const say = (element, text) => element.textContent === text || (element.textContent = text);
const headers = () => ({ "X-Pass": localStorage.seatPass ?? "", Accept: "application/json" });
const shown = {};
let round = null;

async function send(action, fields) {
  const giveUp = new AbortController();
  setTimeout(() => giveUp.abort(), GIVE_UP_MS);
  const request = { method: "POST", body: JSON.stringify(fields), signal: giveUp.signal };
  const reply = await fetch(`/seat/${action}`, { ...request, headers: { ...headers(), "Content-Type": "application/json" } })
    .then((response) => response.json())
    .catch(() => ({ lines: [byId("refusal").dataset.notSent] }));
  say(byId("refusal"), reply.lines?.[0] ?? "");
  if (reply.lines) byId("refusal").scrollIntoView({ block: "nearest" });
  if ("name" in reply) show(reply);
  return !reply.lines && reply;
}

function onSubmit(form, action, more = () => ({})) {
  const done = form.querySelector(".notice");
  form.addEventListener("input", () => (done.hidden = true));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    done.hidden = !(await send(action, { ...Object.fromEntries(new FormData(form)), ...more() }));
    done.textContent = form.dataset.done;
  });
}

// Building a part again would take the keyboard, or a screen reader's place, away from it.
function rebuild(element, key, from, build) {
  if (shown[key] === (shown[key] = JSON.stringify(from))) return;
  const place = [...element.children].indexOf(document.activeElement);
  element.replaceChildren(...build());
  element.children[place]?.focus();
}

function topicButton(topic) {
  const button = make("button", { type: "button", className: topic.is_mine ? "" : "plain", dir: "auto" });
  button.setAttribute("aria-pressed", topic.is_mine);
  button.append(`${topic.title} ${"★".repeat(topic.votes)}`, make("small", { textContent: topic.ends }));
  button.addEventListener("click", () => send("vote", { topic: topic.id }));
  return button;
}

function clueForm(clue, index) {
  const form = byId("clue").content.firstElementChild.cloneNode(true);
  const which = { round, index: String(index) };
  form.querySelector("span").textContent = clue.label;
  form.elements.text.value = clue.text;
  form.querySelector("select").addEventListener("change", ({ target }) => send("clue", { ...which, place: target.value }));
  onSubmit(form, "clue", () => which);
  return form;
}

function showPlaces(form, index, news) {
  const select = form.querySelector("select");
  rebuild(select, `places ${index}`, [round, news.clues.length, news.places], () => [
    select.options[0],
    ...news.places.map(([value, label]) => new Option(label, value)),
  ]);
  if (document.activeElement !== select) select.value = news.clues[index].place;
  select.parentElement.hidden = !news.places.length;
}

function show(news) {
  [byId("join").hidden, byId("seat").hidden, byId("leave").hidden] = [Boolean(news.name), !news.name, !news.name];
  say(byId("who"), news.name ?? byId("who").dataset.title);
  byId("who").className = news.colour ? `hue-${news.colour}` : "";
  if (news.recap) localStorage.recap = news.recap;
  byId("recap").hidden = !localStorage.recap;
  byId("recap").firstElementChild.href = localStorage.recap ?? "";
  if (!news.name) {
    for (const note of document.querySelectorAll(".hues small")) say(note, news.taken[note.parentElement.control.value] ?? "");
    return;
  }
  round = news.round;
  say(byId("now"), news.now);
  [byId("voting").hidden, byId("round").hidden, byId("own").hidden] = [!news.topics.length, !round, !news.takes_topics];
  rebuild(byId("topics"), "topics", news.topics, () => news.topics.map(topicButton));
  say(byId("topic"), news.topic?.title ?? "");
  byId("topic").hidden = !news.topic;
  say(byId("ends"), news.topic?.ends ?? "");
  rebuild(byId("clues"), "clues", [round, news.clues.length], () => news.clues.map(clueForm));
  [...byId("clues").children].forEach((form, index) => showPlaces(form, index, news));
  rebuild(byId("presses"), "presses", news.presses, () =>
    news.presses.map(([button, textContent]) => make("button", { textContent, onclick: () => send("press", { button, round }) })),
  );
}

function takeCode() {
  byId("code").value = location.hash.slice(1);
  byId("code-field").hidden = Boolean(location.hash);
}

byId("join").addEventListener("submit", async (event) => {
  event.preventDefault();
  const reply = await send("join", Object.fromEntries(new FormData(event.target)));
  if (reply) localStorage.seatPass = reply.pass;
  else byId("code-field").hidden = false;
});
byId("leave").addEventListener("click", () => send("leave", {}));
onSubmit(byId("own").querySelector("form"), "topic");
takeCode();
addEventListener("hashchange", takeCode);
poll(() => "/seat/news", 700, async (response) => show(await response.json()), headers);
