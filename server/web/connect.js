// Where the page's worlds come from. `make demo` replaces this file with one that runs them in a
// worker, so the rest of the page must ask for everything through the client that it gives.
import { Kith } from "./kith.js";

export const connect = () =>
  new Kith(new URL(".", location.href).href, sessionStorage.getItem("token") ?? "");
