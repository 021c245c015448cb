import { App } from "./app.js";
import { mountInbox } from "./panels/inbox.js";
import { mountStage } from "./stage/stage.js";
import { mountTabs } from "./tabs.js";
import { mountToolbar } from "./toolbar.js";

/** @param {string} selector */
const part = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

const app = new App();
mountToolbar(app, part("header"), part("#notice"));
mountStage(app, part("#stage"));
mountInbox(app, part("main"));
mountTabs(app, part("aside"));
app.run();
