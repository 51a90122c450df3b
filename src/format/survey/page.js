// The address names the board on show, so a board can be linked to and Back works.
const panel = document.getElementById("board");
const hint = [...panel.childNodes];

function show() {
  const template = document.getElementById("board-" + location.hash.slice(1));
  panel.replaceChildren(...(template ? [template.content.cloneNode(true)] : hint));
  document.querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (template) {
    document.querySelector(`a[href="${location.hash}"]`).setAttribute("aria-current", "true");
    if (panel.getBoundingClientRect().top > innerHeight - 100) panel.scrollIntoView();
  }
}

addEventListener("hashchange", show);
show();
