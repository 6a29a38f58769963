// The server would cut a huge upload off, and a browser shows that as a broken connection.
const input = document.getElementById("file");

input.addEventListener("change", () => {
  const isTooLarge = input.files[0]?.size > Number(input.dataset.mostBytes);
  input.setCustomValidity(isTooLarge ? input.dataset.tooLarge : "");
  if (isTooLarge) input.reportValidity();
});
