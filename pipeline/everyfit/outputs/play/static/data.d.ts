/** What `data.py` writes into the page. Items are the cells and then the shapes, as in a `Problem`. */
export interface Data {
  /** Tells a link for this puzzle from one for another. */
  id: string;
  /** How often a solution covers each item. */
  lower: number[];
  upper: number[];
  /** The width of a cell in the picture. */
  size: number;
  /** `arrows` are the cells that the keys left, up, right and down lead to. */
  cells: { centre: [number, number]; name: string; arrows: number[] }[];
  pieces: { name: string; item: number; fewest: number; most: number; colour: string }[];
  forms: Form[];
  /** A target leaves open the cell of one label of each group, and of its date's number in each unit. */
  groups: { name: string; labels: string[]; cells: number[] }[];
  calendar: { unit: "year" | "month" | "day" | "weekday"; numbers: number[]; cells: number[] }[];
  /** Or it gives each cell a ground. */
  grounds: { letter: string; name: string; colour: string }[];
  boards: string[];
}

/** A piece in one orientation. Its picture is drawn where its first placement lies. */
export interface Form {
  piece: number;
  /** The same form of the first piece that looks like this one. Searches place only those. */
  like: number;
  /** The forms that it becomes; itself if it may not. */
  turn: number;
  flip: number;
  /** Which of its cells is nearest its middle. */
  grip: number;
  /** Left, top, width and height of its picture. */
  box: number[];
  /** For each of its cells, the letters of the grounds that will do. */
  needs: string[];
  /** The cells of each. Counted through all forms, they have the ids of a run's `placements`. */
  placements: number[][];
}

export interface Placement {
  id: number;
  form: number;
  piece: number;
  /** Its shape. */
  item: number;
  cells: number[];
}

export interface Target {
  /** As 2026-04-08; empty if the puzzle is no calendar. */
  date: string;
  /** One of each group. */
  labels: string[];
  /** A letter for each cell; empty if there are no grounds. */
  board: string;
}

export interface Position {
  target: Target;
  /** In the order that they were put down. */
  placed: Placement[];
}

/** One way to understand the cells that a player has copied. */
export interface Reading {
  position: Position;
  /** The cells so far of a piece that is not yet whole. */
  begun: number[];
}

/** Work that pauses often. */
export type Steps<Result> = Generator<void, Result, void>;
