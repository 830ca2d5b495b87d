(() => {
  const form = document.currentScript.parentElement.querySelector("form");
  const score = form.querySelector(".linreg-score");
  const total = form.querySelectorAll("fieldset").length;
  const firstChoices = new Map();

  function showScore() {
    const answered = firstChoices.size;
    const correct = [...firstChoices.values()].filter(Boolean).length;
    const accuracy = answered ? `${Math.round((100 * correct) / answered)}%` : "–";
    score.firstElementChild.textContent =
      `Answered: ${answered} of ${total} · Correct: ${correct} · Accuracy: ${accuracy}`;
  }

  function showFeedback(within, chosen) {
    for (const feedback of within.querySelectorAll(".linreg-feedback")) {
      feedback.style.display = feedback === chosen ? "" : "none";
    }
  }

  form.addEventListener("change", ({ target }) => {
    const question = target.closest("fieldset");
    const feedback = question.querySelector(`[data-option="${target.value}"]`);
    const isRight = feedback.classList.contains("linreg-right");
    if (!firstChoices.has(question)) firstChoices.set(question, isRight);
    target.closest("label").className = isRight ? "linreg-right" : "linreg-wrong";
    showFeedback(question, feedback);
    feedback.scrollIntoView({ block: "nearest" });
    showScore();
  });

  form.addEventListener("reset", () => {
    firstChoices.clear();
    for (const label of form.querySelectorAll("label")) label.className = "";
    showFeedback(form, null);
    showScore();
    form.querySelector("input").focus();
  });

  // An arrow key would choose every option that it passes. Here it moves; Space or Enter chooses.
  form.addEventListener("keydown", (event) => {
    if (event.target.type !== "radio" || event.altKey || event.ctrlKey || event.metaKey) return;
    event.stopPropagation();
    const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    if (step || event.key === "Enter") event.preventDefault();
    if (event.key === "Enter") event.target.click();
    if (!step) return;
    const radios = [...form.elements[event.target.name]];
    radios.at((radios.indexOf(event.target) + step) % radios.length).focus();
  });

  score.style.display = "";
  showScore();
})();
