// Short polls, one at a time: a held connection would take one of the server's few threads.
const GIVE_UP_MS = 5000;
const FAILURES_TO_TELL = 3;

export function poll(address, everyMs, take, headers = () => ({}), whenHidden = false) {
  const lost = document.getElementById("lost");
  let failures = 0;

  async function once() {
    if (whenHidden || !document.hidden) {
      const giveUp = new AbortController();
      const timer = setTimeout(() => giveUp.abort(), GIVE_UP_MS);
      try {
        const response = await fetch(address(), { headers: headers(), cache: "no-store", signal: giveUp.signal });
        if (response.status >= 400) throw new Error(response.statusText);
        if (response.ok) await take(response);
        if (failures >= FAILURES_TO_TELL) lost.textContent = "";
        failures = 0;
      } catch {
        if (++failures === FAILURES_TO_TELL) lost.textContent = lost.dataset.words;
      }
      clearTimeout(timer);
    }
    setTimeout(once, everyMs);
  }
  once();
}
