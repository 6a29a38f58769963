// A phone that already trusts the kit gets no warning, so it goes straight on.
const link = document.getElementById("go-on");
// The fragment holds the camera's key.
const to = (link.href += location.hash);
fetch(new URL("/palette.css", to), { mode: "no-cors" }).then(() => location.replace(to), () => {});
