"""Someone who plays on the page, by finger and by key, and reads only what the page shows."""

import json
import math
import re
from functools import cache
from itertools import count
from urllib.parse import urlencode

import everyfit

# Runs before the page's script. It notes errors and lifted fingers, and lets a test set the page's two clocks.
PRELUDE = """<script>
window.troubles = [];
addEventListener("error", (event) => troubles.push(event.message));
addEventListener("unhandledrejection", (event) => troubles.push(String(event.reason)));
window.clock = CLOCK;
window.Date = class extends Date {
  constructor(...parts) { super(...(parts.length || !clock ? parts : [clock])); }
};
window.lifts = 0;
addEventListener("pointerup", () => lifts++);
window.seconds = 0;
Object.defineProperty(Event.prototype, "timeStamp", { get() { return 1000 * seconds; } });
</script>"""
# Waits until so many gestures have ended, the count is whole, and at a dead end it is known what to take back.
SETTLED = """async (gestures) => {
  const text = (id) => document.getElementById(id).textContent;
  const pause = () => new Promise((go) => setTimeout(go));
  while (window.lifts < gestures) await pause();
  window.lifts = 0;
  do await pause();
  while (document.getElementById("count").ariaBusy !== "false" || text("message").includes("Looking"));
  window.seconds++;
  return [text("count"), text("message")];
}"""
# WebKit's driver may go on before the page's script has run.
STARTED = "document.getElementById('count')?.textContent"
UNTIL = """async () => {
  const end = performance.now() + 10_000;
  while (!(CONDITION) && performance.now() < end) await new Promise((go) => setTimeout(go, 5));
  return Boolean(CONDITION);
}"""
FOLLOW = """(link) => new Promise((done) => {
  addEventListener("popstate", () => done(null), { once: true });
  location.hash = link;
})"""
SPOTS = """(selectors) => selectors.map((selector) => {
  const element = document.querySelector(selector);
  element.scrollIntoView({ block: "nearest" });
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
})"""
CENTRES = """(cells) => cells.map(([x, y]) => {
  const point = new DOMPoint(x, y).matrixTransform(document.getElementById("board").getScreenCTM());
  return [point.x, point.y];
})"""
FILL = """([selector, value]) => {
  const field = document.querySelector(selector);
  field.focus();
  field.value = value;
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
}"""


@cache
def built_in_page(name, folder):
    return everyfit.play(name, folder / f"{name}.html").read_text(encoding="utf-8")


def data_of(html):
    return json.loads(re.search(r'<script id="data"[^>]*>(.*?)</script>', html)[1])


class Player:
    """For the page, each action comes a second after the last, and the taps of one action come all at once."""

    def __init__(self, tab, folder):
        self.tab = tab
        self.folder = folder
        self.paths = (folder / f"{number}.html" for number in count())
        self.url = None

    def write(self, puzzle, clock=None, style="", **options):
        path = next(self.paths)
        if isinstance(puzzle, str) and not options:
            html = built_in_page(puzzle, self.folder.parent)
        else:
            html = everyfit.play(puzzle, path, **options).read_text(encoding="utf-8")
        self.data = data_of(html)
        prelude = PRELUDE.replace("CLOCK", json.dumps(clock))
        path.write_text(html.replace("</head>", f"{prelude}<style>{style}</style></head>", 1), encoding="utf-8")
        return path

    def visit(self, path, link="", size=None):
        self.check_for_errors()
        self.url = path.as_uri()
        if size:
            self.tab.goto_with_size(self.url + link, *size)
        else:
            self.tab.goto(self.url + link)
        self.until(STARTED)

    def open(self, puzzle, link="", **options):
        self.visit(self.write(puzzle, **options), link)
        return self.status()

    def check_for_errors(self):
        if self.url:
            assert self.tab.run("() => window.troubles ?? []") == []

    def get(self, expression):
        return self.tab.run(f"() => {expression}")

    def each(self, selector, expression="each.textContent"):
        return self.tab.run(f"(all) => [...document.querySelectorAll(all)].map((each) => {expression})", selector)

    def until(self, condition):
        assert self.tab.run(UNTIL.replace("CONDITION", condition)), condition

    def status(self, gestures=0):
        return tuple(self.tab.run(SETTLED, gestures))

    def remaining(self):
        """The count that the page shows, or None if it shows none."""
        headline, message = self.status()
        if headline == "Solved!":
            return int(re.sub(r"\D", "", message) or 1) if message.startswith("More") else 1
        if re.fullmatch(r"[\d,]+ solutions?|Dead end|No solution", headline):
            return int(re.sub(r"\D", "", headline) or 0)
        return None

    def usable(self):
        """The ids of the buttons that are in view and enabled."""
        return set(self.each("button[id]:not([aria-disabled=true])", "each.offsetParent && each.id")) - {None}

    def value(self, selector):
        return self.each(selector, "each.value")[0]

    def pieces(self):
        return self.each("#placed .piece", "each.dataset.name")

    def placed(self):
        """The placements on the board, by id, as the picture has them."""
        forms = self.data["forms"]
        centres = [cell["centre"] for cell in self.data["cells"]]
        ids = []
        for picture, shift in self.each(
            "#placed .piece", "[each.firstChild.href.baseVal, each.getAttribute('transform')]"
        ):
            form = int(picture.removeprefix("#picture-"))
            starts = [centres[cells[0]] for cells in forms[form]["placements"]]
            start = [at + float(by) for at, by in zip(starts[0], re.findall(r"[^\s(]+(?=[ )])", shift), strict=True)]
            earlier = sum(len(each["placements"]) for each in forms[:form])
            ids.append(earlier + min(range(len(starts)), key=lambda at: math.dist(starts[at], start)))
        return ids

    def open_cells(self):
        return self.each(".cell.open")

    def covered_by(self, piece):
        labels = self.each(".cell", "each.ariaLabel")
        return " ".join(label.split(",")[0] for label in labels if label.endswith(f"piece {piece}"))

    def follow(self, pieces=(), **target):
        """Open a link in the page that is loaded."""
        fields = target | ({"pieces": ".".join(map(str, pieces))} if pieces else {})
        # The page never writes a last ampersand, so this address is always a new one.
        self.tab.run(FOLLOW, f"#{urlencode(fields, doseq=True)}&" + "&" * self.get("location.hash.endsWith('&')"))
        assert sorted(self.placed()) == sorted(pieces)

    def centres(self):
        """Where each cell is on the screen."""
        return self.tab.run(CENTRES, [cell["centre"] for cell in self.data["cells"]])

    def act(self, paths):
        self.tab.gestures(paths)
        return self.status(len(paths))

    def tap(self, *selectors):
        statuses = [self.act([self.tab.run(SPOTS, [selector])]) for selector in selectors]
        return statuses[-1]

    def double_tap(self, selector):
        return self.act([self.tab.run(SPOTS, [selector])] * 2)

    def slide(self, *selectors):
        """One finger through the middle of each."""
        return self.act([self.tab.run(SPOTS, selectors)])

    def touch(self, names):
        return self.act([[spot] for spot in self.tab.run(SPOTS, list(map(cell, names.split())))])

    def swipe(self, names):
        return self.slide(*map(cell, names.split()))

    def focus(self, selector):
        self.each(selector, "each.focus()")

    def press(self, keys):
        self.tab.press(keys.split())
        return self.status()

    def fill(self, selector, value):
        self.tab.run(FILL, [selector, value])
        return self.status()

    def reload(self):
        self.check_for_errors()
        self.tab.reload()
        self.until(STARTED)
        return self.status()


def cell(name):
    return f'.cell[aria-label^="{name},"]'
