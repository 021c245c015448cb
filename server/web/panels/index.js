import admin from "./admin.js";
import ball from "./ball.js";
import chronicle from "./chronicle.js";
import meddle from "./meddle.js";
import person from "./person.js";
import play from "./play.js";
import table from "./table.js";
import talk from "./talk.js";
import ties from "./ties.js";
import time from "./time.js";

/** @type {import("../app.js").Panel[]} */
export const panels = [chronicle, talk, person, ties, play, meddle, time, table, ball, admin];
