// The worlds that the browser keeps between visits, in IndexedDB.

/** @typedef {{name: string, speed: number, save: string, log?: string}} Kept */

/** @param {IDBRequest} request */
const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @param {string} site Two copies of the client on one host keep their worlds apart. */
export async function openShelf(site) {
  const opening = indexedDB.open(site);
  opening.onupgradeneeded = () => opening.result.createObjectStore("worlds", { keyPath: "name" });
  const database = await result(opening);

  /** @param {(store: IDBObjectStore) => void} deed */
  const write = (deed) =>
    new Promise((resolve, reject) => {
      const transaction = database.transaction("worlds", "readwrite");
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
      deed(transaction.objectStore("worlds"));
    });

  return {
    /** @returns {Promise<Kept[]>} */
    all: () => result(database.transaction("worlds").objectStore("worlds").getAll()),
    /** @param {Kept} world */
    put: (world) => write((store) => store.put(world)),
    /** @param {string} name */
    remove: (name) => write((store) => store.delete(name)),
  };
}
