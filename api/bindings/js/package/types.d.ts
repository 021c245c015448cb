// schema.d.ts is made from the modules' tables as the package is built.
import type { components, paths } from "./schema.js";

type Schemas = components["schemas"];
type Below<Prefix extends string> = {
  [
    Path in keyof paths as Path extends `/v1/worlds/{name}/${Prefix}${infer Name}` ? Name : never
  ]: paths[Path];
};
type Json<Part> = Part extends { content: { "application/json": infer Body } } ? Body : unknown;
type Takes<Operation> = Operation extends { requestBody: infer Body } ? Json<Body> : unknown;
type Gives<Operation> = Operation extends { responses: { 200: infer Ok } } ? Json<Ok> : unknown;
type Inputs = Below<"inputs/">;
type Routes = Below<"">;

export type InputName = keyof Inputs;
export type InputArgs<Name extends InputName> = Takes<Inputs[Name]["post"]>;
export type InputResult<Name extends InputName> =
  Gives<Inputs[Name]["post"]> extends { result?: infer Result } ? Result : unknown;
/** Its `type` tells what its `data` holds. */
export type KithEvent = Schemas["Event"];
export type Summary = Schemas["Summary"];
export type ProblemDocument = Schemas["Problem"];
export type Query = Record<string, unknown>;

/** A path with a parameter filled in, such as "people/ann", has no type of its own. */
type ViewBody<Path> = Path extends ""
  ? Summary
  : Path extends "log"
    ? string
    : Path extends keyof Routes
      ? Gives<Routes[Path]["get"]>
      : any;
type Sent<Path> = Path extends keyof Routes ? Takes<Routes[Path]["post"]> : unknown;
type Answered<Path> = Path extends keyof Routes ? Gives<Routes[Path]["post"]> : any;

export interface EventFilter {
  after?: number;
  /** With commas between; one may end in "*". */
  type?: string;
  who?: string;
  since?: number;
  until?: number;
}

/** A refusal. `status` is 0 if the server could not be reached. */
export class Problem extends Error {
  constructor(problem: { status: number; detail: string; pointer?: string });
  status: number;
  pointer?: string;
  document: ProblemDocument;
  /** Whether the same request may well succeed later. */
  readonly passing: boolean;
}

/** A client for a server. */
export class Kith {
  constructor(base: string, token?: string);
  token: string;
  keepsPast: boolean;
  request(
    method: string,
    path: string,
    options?: { query?: Query; body?: unknown; key?: string; signal?: AbortSignal },
  ): Promise<{ body: any; cursor: number }>;
  world(name: string): World;
}

export class World {
  constructor(kith: Kith, name: string);
  name: string;
  /** A view, with the last event that it includes. "" is the summary. */
  view<Path extends string>(
    path: Path,
    query?: Query,
  ): Promise<{ body: ViewBody<Path>; cursor: number }>;
  /** A POST, such as "advance". */
  send<Path extends string>(path: Path, body: Sent<Path>): Promise<Answered<Path>>;
  input<Name extends InputName>(method: Name, args: InputArgs<Name>): Promise<InputResult<Name>>;
  /** Game minutes a second; 0 pauses. */
  setSpeed(speed: number): Promise<Summary>;
  /** A URL for `new EventSource(url)`. Only a server has one. */
  streamUrl(filter?: EventFilter): Promise<string>;
  /** Each event above `after`, once and in order, until `signal` is aborted. */
  follow(options?: EventFilter & { uid?: string; signal?: AbortSignal }): AsyncGenerator<KithEvent>;
}

export interface LocalWorld extends World {
  /** The saved game, which `open` and a server both take. */
  save(): Promise<string>;
  /** The log, which `open` and `kith replay` verify. */
  log(): Promise<string>;
  /** Of the whole state and history. */
  hash(): Promise<string>;
  /** The same world, as a player's token would show it. */
  as(player: string): LocalWorld;
  /** Stops its clock, and lets go of its memory. */
  close(): void;
}

export interface OpenOptions {
  name?: string;
  /** Replaces a world file's own. */
  seed?: string;
  /** Memory for recent events. Default: 16 MiB. */
  eventBytes?: number;
  /** Memory for the log. Default: 64 MiB. */
  logBytes?: number;
  /** Memory for everything. Default and most: 2 GiB. */
  memoryBytes?: number;
}

/** Opens a bundled world by its name, or a world file, saved game or log. The world is paused. */
export function open(
  source: string | Uint8Array | ArrayBuffer | Blob | object,
  options?: OpenOptions,
): Promise<LocalWorld>;
