// A phone that already trusts the kit gets no warning, so it goes straight on.
const to = document.getElementById("go-on").href;
fetch(new URL("/palette.css", to), { mode: "no-cors" }).then(() => location.replace(to), () => {});
