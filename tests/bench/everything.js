// Makes the reference town into a world that uses every module.
import { readFileSync } from "node:fs";

const ACROSS = 8;
const bundled = (name) => JSON.parse(readFileSync(`server/worlds/${name}.json`));

// The square of each place's district: the one that is fewest links away.
function findSquares({ places, links }) {
  const neighbours = new Map(places.map(({ id }) => [id, []]));
  for (const [a, b] of links) {
    neighbours.get(a).push(b);
    neighbours.get(b).push(a);
  }
  const squares = places.filter(({ tags }) => tags?.includes("square"));
  const squareOf = new Map(squares.map(({ id }) => [id, id]));
  for (const [place, square] of squareOf)
    for (const next of neighbours.get(place)) if (!squareOf.has(next)) squareOf.set(next, square);
  return squareOf;
}

// Gives a town a map. Each district is a region of its own, with its places three tiles apart.
export function layOut(world) {
  const squareOf = findSquares(world);
  const counts = new Map();
  for (const place of world.places) {
    place.region = `${squareOf.get(place.id)}-tiles`;
    const n = counts.get(place.region) ?? 0;
    counts.set(place.region, n + 1);
    Object.assign(place, {
      position: [3 * (n % ACROSS), 3 * Math.floor(n / ACROSS)],
      size: [2, 2],
    });
  }
  const tiles = (places) => Array(3 * Math.ceil(places / ACROSS)).fill(".".repeat(3 * ACROSS));
  world.links = world.links.filter(([a, b]) => squareOf.get(a) !== squareOf.get(b));
  world.map = {
    legend: { ".": {} },
    regions: [...counts].map(([id, places]) => ({ id, tiles: tiles(places) })),
  };
  return world;
}

function addTrades(world) {
  world.items = [{ id: "flour" }, { id: "loaf", lifetime: 1440 }];
  const effects = [{ take: { flour: 1 } }, { wait: 30 }, { give: { loaf: 1 } }];
  world.recipes = { recipes: [{ id: "bake", req: { flour: 1 }, effects }] };
  world.actions.find(({ id }) => id === "shop").then = ["give:flour", "pay=1"];
  world.actions.push({
    id: "knead",
    at: "home",
    minutes: 20,
    base: 0.3,
    if: ["equipped:bake"],
    then: ["recipe:bake"],
  });
  for (const group of world.relations.groups) group.purse = true;
}

// One in ten knows a secret, and six dance at a ball.
function addIntrigue(world) {
  world.knowledge = { common: ["thief(C: Character) :- took(C, Item::loaf)"] };
  for (let n = 0; n < world.people.length; n += 10)
    world.people[n].knows = [`LOGIC: took(Character::p${n + 1}, Item::loaf)`];
  const guests = world.people.slice(0, 6);
  for (const guest of guests) Object.assign(guest, { place: "inn0", mask: `mask-${guest.id}` });
  world.ball = {
    order: guests.map(({ id }) => id),
    minutes: 60,
    masks: guests.map(({ mask }) => ({ id: mask })),
  };
}

export function useEveryModule(world) {
  const { gossip, harm, cradle } = bundled("town");
  world.relations.groups.push({ id: "watch", kind: "authority" });
  Object.assign(world, {
    gossip: { ...gossip, secrets: [] }, // They name the bundled town's people.
    harm,
    cradle: { namer: cradle.namer },
    market: { starter: true },
  });
  world.genes = bundled("generations").genes;
  world.speech = {
    lines: [{ key: "last_orders", topic: "bree.bye", when: ["hour>=20"], text: "Until tomorrow." }],
  };
  layOut(world);
  addTrades(world);
  addIntrigue(world);
  return world;
}
