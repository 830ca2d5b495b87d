// What is too wide for the column scrolls by itself, and the keyboard can reach it to scroll it.
function fitWideContent(article) {
  const edge = article.getBoundingClientRect().right;
  const formulas = [...article.querySelectorAll("span.math")];
  for (const formula of formulas.filter((f) => f.getBoundingClientRect().right > edge)) {
    if (!formula.closest(".cell_output table, .pst-scrollable-table-container, [tabindex]")) formula.classList.add("too-wide");
  }
  // The theme does this for its tables only some time after a resize, and not when a fold opens.
  const boxes = "div.math > mjx-container, .too-wide, .output, pre, .pst-scrollable-table-container";
  for (const box of article.querySelectorAll(boxes)) {
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
  }
  article.querySelectorAll("[tabindex='0']").forEach(markHiddenEnd);
}

// A phone shows no scroll bar, so a shadow says that a formula or a table goes on.
function markHiddenEnd(box) {
  const scrolls = /auto|scroll/.test(getComputedStyle(box).overflowX);
  box.classList.toggle("goes-on", scrolls && box.scrollWidth - box.clientWidth - box.scrollLeft > 4);
}

addEventListener("load", async () => {
  await window.MathJax?.startup.promise;
  // The article changes size when the window does, and when a fold opens.
  for (const article of document.querySelectorAll("article.bd-article")) {
    new ResizeObserver(() => requestAnimationFrame(() => fitWideContent(article))).observe(article);
    article.addEventListener("scroll", (event) => markHiddenEnd(event.target), { capture: true });
  }
});

// Paper cannot be unfolded, so solutions are printed open.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details.dropdown:not([open])");
  for (const details of folded) details.open = true;
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), {
    once: true,
  });
});
