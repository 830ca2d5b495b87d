// Functions that the tests run inside a page. Those that look for faults return a list of them.

const excerpt = (node) => (node.outerHTML ?? node.textContent).slice(0, 160);

async function settle() {
  await document.fonts.ready;
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  await Promise.allSettled(document.getAnimations().map((animation) => animation.finished));
}

function unfold(root) {
  for (const details of root.querySelectorAll("article details")) details.open = true;
  for (const feedback of root.querySelectorAll(".linreg-feedback")) feedback.style.display = "";
}

function brokenMathematics(root) {
  // MathJax shows a command that it does not know in red, without calling it an error.
  const errors = "mjx-merror, mjx-mtext[style*='red'], .katex-error, .math:not(:has(mjx-container, .katex))";
  return [...root.querySelectorAll(errors)].map((error) => error.textContent);
}

function rawMarkup(root) {
  const markup = /\\[A-Za-z]{2,}|\\[([]|\$\$|\$[A-Za-z]\S*\$|[_^]\{|:::|\{(eval|eq|prf:\w+)\}/;
  const verbatim = "pre, code, script, style, mjx-container, .katex, .sig, .jp-CodeCell .jp-Cell-inputWrapper, .cm-editor";
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const faults = [];
  while (walker.nextNode()) {
    const { data, parentElement, previousSibling } = walker.currentNode;
    // In a cell's output a stray backslash has an element to itself.
    const text = (previousSibling?.textContent === "\\" ? "\\" : "") + data;
    if (markup.test(text) && !parentElement.closest(verbatim)) faults.push(text);
  }
  return faults;
}

function sidewaysOverflow(root) {
  // The theme's columns can scroll or clip too, which for the reader is the same fault.
  const columns = [];
  for (let box = root.querySelector("article") ?? root.querySelector("main"); box; box = box.parentElement) columns.push(box);
  const width = document.documentElement.clientWidth;
  if (columns.every((box) => box.scrollWidth <= box.clientWidth + 1)) return [];
  const scrolls = (box) => box && !columns.includes(box) &&
    (getComputedStyle(box).overflowX !== "visible" || scrolls(box.parentElement));
  const culprits = [...root.querySelectorAll("main *")].filter(
    (box) => box.getBoundingClientRect().right > columns[0].getBoundingClientRect().right + 1 &&
      !scrolls(box.parentElement),
  );
  return [`wider than ${width} px`, ...culprits.slice(0, 3).map(excerpt)];
}

function badImages(root) {
  const described = (image) => image.ariaHidden === "true" || image.alt.split(" ").length >= 5;
  return [...root.querySelectorAll("article img")]
    .filter((image) => !image.naturalWidth || !described(image))
    .map((image) => `${image.alt}: ${image.src.slice(0, 60)}`);
}
