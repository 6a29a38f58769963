// Lines are always set as text, never as markup.
export function paragraphs(lines) {
  return lines.map((line) => Object.assign(document.createElement("p"), { textContent: line }));
}
