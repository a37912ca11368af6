// Runs in the report's page.

function slideTo(figure, percent) {
  figure.querySelector("[type=range]").value = percent;
  figure.style.setProperty("--split", `${percent}%`);
}

addEventListener("input", ({ target }) => {
  if (target.type === "range") slideTo(target.closest("figure"), target.value);
});

addEventListener("click", ({ target }) => {
  const figure = target.closest("figure");
  if (target.matches("[data-flip]")) slideTo(figure, figure.querySelector("[type=range]").value === "100" ? 0 : 100);
  if (!target.matches("[data-tab]")) return;
  const section = target.closest("section");
  section.querySelectorAll("[data-tab]").forEach((tab, index) => {
    tab.ariaPressed = tab === target;
    section.querySelectorAll("figure")[index].hidden = tab !== target;
  });
});
