// Search, filters and open-all. The script holds no stored text: it reads what it needs from the page.
// The address's fragment is the whole state, either a query (#q=port&state=open) or an id, so any view can be linked to.

export const SCRIPT = `
const list = document.getElementById("problems");
const form = document.getElementById("controls");
const openAll = document.getElementById("open-all");
const count = document.getElementById("count");
const total = count.textContent;
const fields = [...form.querySelectorAll("input, select")];
const menus = fields.filter(({ options }) => options);
const folded = (text) => text.normalize("NFKD").replace(/\\p{M}/gu, "").toLowerCase();
const rows = [...document.querySelectorAll(".problem")].map((element) => ({
  element,
  values: JSON.parse(element.dataset.values),
}));
const textOf = (row) => (row.text ??= folded(row.element.textContent));
const shownRows = () => rows.map(({ element }) => element).filter((element) => !element.hidden);

function filter() {
  const words = folded(form.elements.q.value).split(/\\s+/).filter(Boolean);
  for (const row of rows) {
    row.element.hidden = !(
      menus.every(({ name, value }) => value === "" || row.values[name].includes(value)) &&
      words.every((word) => textOf(row).includes(word))
    );
  }
  const shown = shownRows().length;
  const terms = fields.filter(({ value }) => value).map(({ name, value }) => name + "=" + value);
  count.textContent = terms.length > 0 ? shown + " of " + total + " (" + terms.join(", ") + ")" : total;
  document.getElementById("none").hidden = shown > 0;
  for (const menu of menus) menu.classList.toggle("set", menu.value !== "");
  nameButton();
}

function nameButton() {
  openAll.textContent = shownRows().some(({ open }) => !open) ? "Open all" : "Close all";
}

function follow(fragment) {
  const target = document.getElementById(fragment);
  const row = target?.closest(".problem");
  if (!target || fragment === "problems" || row?.hidden) {
    const query = new URLSearchParams(fragment);
    for (const field of fields) field.value = query.get(field.name) ?? "";
    for (const menu of menus) if (menu.selectedIndex < 0) menu.value = "";
    filter();
  }
  target?.closest("details")?.toggleAttribute("open", true);
  if (fragment) (row ?? target ?? list).scrollIntoView();
}

form.addEventListener("input", () => {
  const query = new URLSearchParams(fields.filter(({ value }) => value).map(({ name, value }) => [name, value]));
  filter();
  if (list.getBoundingClientRect().top < 0) list.scrollIntoView();
  history.replaceState(null, "", "#" + query);
});
form.addEventListener("submit", (event) => event.preventDefault());
openAll.addEventListener("click", () => {
  const isAnyClosed = shownRows().some(({ open }) => !open);
  for (const element of shownRows()) element.open = isAnyClosed;
  nameButton();
});
for (const link of document.querySelectorAll("a[data-filter]")) link.hash = link.dataset.filter;
addEventListener("click", ({ target }) => {
  // A link to the present fragment fires no hashchange.
  if (target.closest("a")?.hash === location.hash) follow(location.hash.slice(1));
  if (target.closest("summary")) setTimeout(nameButton);
});
addEventListener("hashchange", () => follow(location.hash.slice(1)));
addEventListener("load", () => follow(location.hash.slice(1)));
addEventListener("keydown", (event) => {
  if (event.key !== "/" || fields.includes(event.target)) return;
  event.preventDefault();
  form.elements.q.focus();
});
// The stylesheet prints closed rows open, but only in browsers that know ::details-content.
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("details:not([open])");
  for (const element of closed) element.open = true;
  addEventListener("afterprint", () => closed.forEach((element) => (element.open = false)), { once: true });
});
form.hidden = false;
`;
