// The panels, of which one is open.
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { panels } from "./panels/index.js";

/** @param {import("./app.js").App} app @param {HTMLElement} aside */
export function mountTabs(app, aside) {
  const list = h("div", { role: "tablist", onkeydown: step });
  /** @type {{panel: import("./app.js").Panel, tab: HTMLElement, page: HTMLElement, mounted?: {refresh(): unknown}}[]} */
  let tabs = [];
  let builtSeeingAll = false;
  let leaving = new AbortController();

  /** @param {KeyboardEvent} event */
  function step(event) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by) return;
    const next =
      tabs[(tabs.findIndex(({ tab }) => tab === event.target) + by + tabs.length) % tabs.length];
    app.openPanel(next.panel.id);
    next.tab.focus();
  }

  function show() {
    // A world that is made to be played opens at its game.
    const open =
      tabs.find(({ panel }) => panel.id === app.panel) ??
      tabs.find(({ panel }) => panel.wide) ??
      tabs[0];
    for (const one of tabs) {
      one.tab.setAttribute("aria-selected", String(one === open));
      one.tab.tabIndex = one === open ? 0 : -1;
      one.page.hidden = one !== open;
    }
    document.body.classList.toggle("wide", Boolean(open?.panel.wide) || app.isVeiled);
    return open;
  }

  async function build() {
    const used = await Promise.all(
      panels.map(
        (panel) => (panel.roles?.includes(app.role) ?? true) && (panel.uses?.(app) ?? true),
      ),
    );
    const offered = panels.filter((_, i) => used[i]);
    /** @param {import("./app.js").Panel} panel */
    const spoils = (panel) => !panel.wide && !panel.keepsSecrets;
    const isGame =
      app.role === "admin" &&
      offered.some((panel) => panel.wide) &&
      app.scene.people.some((/** @type {any} */ one) => one.player);
    // An address that names a tab with secrets asks to see them.
    if (isGame && offered.some((panel) => panel.id === app.panel && spoils(panel)))
      app.seesAll = true;
    builtSeeingAll = app.seesAll;
    app.isVeiled = isGame && !app.seesAll;
    tabs = offered
      .filter((panel) => !app.isVeiled || !spoils(panel))
      .map((panel) => ({
        panel,
        tab: h(
          "button",
          { role: "tab", "aria-controls": panel.id, onclick: () => app.openPanel(panel.id) },
          icon(panel.id),
          panel.title,
        ),
        page: h("section", { role: "tabpanel", id: panel.id, "aria-label": panel.title }),
      }));
    list.replaceChildren(...tabs.map(({ tab }) => tab));
    aside.replaceChildren(list, ...tabs.map(({ page }) => page));
  }

  function clear() {
    leaving.abort();
    leaving = new AbortController();
    tabs = [];
    aside.replaceChildren();
  }

  app.addEventListener("closed", clear);
  app.addEventListener("open", () => {
    // The keyboard's place would be lost with the page that closes.
    const lost = tabs.some(
      ({ panel, page }) => panel.id !== app.panel && page.contains(document.activeElement),
    );
    const open = show();
    if (lost) open.tab.focus();
  });
  app.refreshers.push(async () => {
    if (app.seesAll !== builtSeeingAll) clear();
    if (!tabs.length) await build();
    const open = show();
    open.mounted ??= open.panel.mount(app, open.page, leaving.signal);
    await open.mounted.refresh();
  });
}
