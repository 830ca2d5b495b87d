(async () => {
  const figure = document.currentScript.parentElement;
  const { stops, readouts } = JSON.parse(figure.querySelector("script[type]").textContent);
  const inputs = figure.querySelectorAll("input");
  const layers = figure.querySelectorAll(".linreg-frame");
  const values = figure.querySelectorAll(".linreg-readout b");

  const bytes = Uint8Array.from(atob(figure.dataset.frames.split(",")[1]), (c) => c.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const { tags, frames } = await new Response(unpacked).json();

  function show() {
    let frame = 0;
    inputs.forEach((input, i) => {
      frame = frame * stops[i].length + input.valueAsNumber;
      input.nextElementSibling.textContent = stops[i][input.value];
      input.setAttribute("aria-valuetext", stops[i][input.value]);
    });
    layers.forEach((layer, i) => {
      const svg = frames[frame][i].map((tag) => tags[tag]).join("><");
      layer.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    });
    values.forEach((value, i) => (value.textContent = readouts[frame][i]));
  }

  inputs.forEach((input, i) => {
    input.addEventListener("input", show);
    // Otherwise JupyterLab takes the arrow keys to move between cells, and the site between pages.
    input.addEventListener("keydown", (event) => {
      if (/^(Arrow|Page|Home|End)/.test(event.key)) event.stopPropagation();
    });
    input.setAttribute("aria-valuetext", stops[i][input.value]);
    input.style.display = "";
  });
})();
