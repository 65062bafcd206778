const rows = [...document.querySelectorAll("section div")];
const [nav, place, map] = ["nav", "output", "canvas"].map((name) => document.querySelector(name));
const colours = { doubtful: "#d99a00", gap: "#d1493d", moved: "#3f7fdf" };
const SETTLING_FRAMES = 10;
let current = -1;

// The rows to stop at: those of the chosen kinds, and of a run of gaps only the first.
function stops() {
  const kinds = [...nav.querySelectorAll(":checked")].map((box) => box.value);
  const continues = (at) => rows[at].className === "gap" && rows[at - 1]?.className === "gap"
    && rows[at].closest("article") === rows[at - 1].closest("article");
  return [...rows.keys()].filter((at) => kinds.includes(rows[at].className) && !continues(at));
}

function count() {
  const all = stops();
  place.value = all.includes(current) ? `${all.indexOf(current) + 1} of ${all.length}` : `${all.length} to look at`;
}

// Blocks get their true heights only once they are in view, which moves the row, and brings others into view.
function centre(frames) {
  rows[current].scrollIntoView({ block: "center" });
  if (frames > 0) requestAnimationFrame(() => centre(frames - 1));
}

function show(at) {
  rows[current]?.removeAttribute("id");
  current = at;
  rows[at].id = "current";
  centre(SETTLING_FRAMES);
  count();
}

function step(forwards) {
  const all = stops();
  const at = forwards ? all.find((at) => at > current) ?? all[0] : all.findLast((at) => at < current) ?? all.at(-1);
  if (at !== undefined) show(at);
}

const pen = map.getContext("2d");
for (const [kind, colour] of Object.entries(colours)) {
  pen.fillStyle = colour;
  rows.forEach((row, at) => {
    if (row.className === kind) pen.fillRect(Math.floor(at / rows.length * map.width), 0, Math.ceil(map.width / rows.length), 1);
  });
}
map.onclick = (event) => show(Math.min(rows.length - 1, Math.floor(event.offsetX / map.clientWidth * rows.length)));
document.getElementById("next").onclick = () => step(true);
document.getElementById("previous").onclick = () => step(false);
document.onkeydown = (event) => {
  if (!event.ctrlKey && !event.metaKey && !event.altKey && ["j", "k"].includes(event.key)) step(event.key === "j");
};
nav.onchange = count;
nav.hidden = false;
count();
