// A phone that locks stops following the table. The browser lets go of the lock whenever the page is hidden.
function stayAwake() {
  if (!document.hidden) navigator.wakeLock?.request("screen").catch(() => {});
}

stayAwake();
document.addEventListener("visibilitychange", stayAwake);
// Safari gives it only after a touch.
document.addEventListener("click", stayAwake, { once: true });
