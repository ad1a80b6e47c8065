const search = document.getElementById("search");
const wanted = document.getElementById("status");
const suite = document.getElementById("suite");
const tests = [...document.querySelectorAll(".test")].map((element) => ({
  element,
  states: element.dataset.status.split(" "),
  text: [...element.querySelectorAll("summary > *, p, pre")]
    .map((part) => part.textContent.toLowerCase())
    .join(" "),
}));

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  let shown = 0;
  for (const { element, states, text } of tests) {
    const matches = words.every((word) => text.includes(word));
    const inSuite = ["", element.dataset.suite].includes(suite.value);
    element.hidden = !(matches && inSuite && ["", ...states].includes(wanted.value));
    shown += element.hidden ? 0 : 1;
  }
  document.getElementById("count").textContent = `${shown} of ${tests.length} tests`;
}

async function copy(button) {
  const command = button.previousElementSibling;
  try {
    await navigator.clipboard.writeText(command.textContent);
  } catch {
    // Pages served over plain HTTP have no clipboard interface.
    getSelection().selectAllChildren(command);
    document.execCommand("copy");
  }
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

search.addEventListener("input", filter);
wanted.addEventListener("change", filter);
suite.addEventListener("change", filter);
for (const button of document.querySelectorAll(".rerun button")) {
  button.addEventListener("click", () => copy(button));
}
filter();

for (const canvas of document.querySelectorAll("canvas[data-pixels]")) {
  const bytes = Uint8ClampedArray.from(atob(canvas.dataset.pixels), (c) => c.charCodeAt(0));
  const picture = new ImageData(bytes, canvas.width);
  canvas.height = picture.height;
  canvas.style.width = `${6 * canvas.width}px`;
  canvas.getContext("2d").putImageData(picture, 0, 0);
}
