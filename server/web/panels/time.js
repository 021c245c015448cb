import { form } from "../act.js";
import { createTimeline } from "../timeline/timeline.js";

/** @type {import("../app.js").Panel} */
export default {
  id: "time",
  title: "Time",
  roles: ["admin", "viewer"],
  uses: async (app) => app.kith.keepsPast,
  mount(app, element, signal) {
    /** @param {string} name @returns {import("../timeline/timeline.js").Access} */
    const worldNamed = (name) => {
      const world = app.kith.world(name);
      return {
        admin: app.role === "admin",
        get: async (path, query) => (await world.view(path, query)).body,
      };
    };
    const timeline = createTimeline(worldNamed, {
      show: (/** @type {number | null} */ at) => app.choose({ at }),
      forkForm: (name, at, button) => form(app, () => app.fork(at(), name.value), name, button),
      forkName: (at) => app.forkName(at),
    });
    element.append(timeline.element);
    const refresh = () => timeline.update(app.summary, app.at);
    // The page is not read again while it shows the past, but the present moves on.
    app.addEventListener("status", () => app.at !== null && timeline.showNow(app.summary), {
      signal,
    });
    return { refresh };
  },
};
