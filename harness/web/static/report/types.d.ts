// What harness/web/report_data.py and report_units.py write. A bot is its place in `bots`; a team is 0 for home.

type Content = Node | string | number | boolean | null | undefined | Content[];
type Place = Record<string, string>;
type Part = "bidding" | "lead" | "declarer" | "defence";
type Counts = Record<string, number>;
type Progress = "finished" | "under-way" | "to-come";

interface Result {
  contract: string;
  declarer: string | null;
  tricks: number | null;
  score_ns: number;
}

interface Fault {
  seat: string;
  kind: string;
  action?: number | null;
  attempted?: string | null;
  detail: string;
}

interface Deal extends Result {
  dealer: string;
  vulnerability: string;
  deal: string;
  auction: string[];
  play: string[];
  explanations: { action: number; text: string }[];
  notes: { action: number; text: string }[];
  faults: Fault[];
  entries: [side: string, reason: string, points: number, game: number][];
  analysis?: { slips?: Counts; values?: string[]; table?: Record<string, number[]>; par?: Result; auction?: number };
}

/** A unit in the list. Pairs are home's and away's; `parts` and `call` are home's. */
interface Row {
  match: number;
  unit: number;
  board: number;
  margin: number | null;
  rooms: Result[][];
  faults?: number[];
  winners?: (string | null)[];
  given?: Counts[];
  parts?: Counts;
  kind?: string;
  /** The call that lost the swing in the bidding. Deals count from 1. */
  costlyCall?: [room: number, deal: number, action: number];
  call?: string;
  par?: Result;
}

interface Unit extends Row {
  rooms: Deal[][];
}

interface Match {
  number: number;
  round: number;
  stage: string | null;
  players: number[];
  standIns: string[];
  rooms: string[];
  counts: boolean;
  units: number;
  /** Units that were played after those, and whose deals this page lacks. */
  withheld: number;
  shown: number;
  /** How many of the `shown` units have deals. A comparison's ties have none. */
  listed: number;
  margin: number;
  /** What home and away gained on their units, where the margin is the difference. */
  totals: number[] | null;
  running: number[][];
  result: { scores: number[]; forfeits: number[]; better: number | null; verdict: [string, string][] } | null;
}

interface Bot {
  name: string;
  spec: string;
  system: string;
  options: string[];
  roles: { cards?: string; partner?: string };
  house: boolean;
  withdrawn: boolean;
  trusted: boolean;
  fingerprint: string | null;
  grants: { read?: string[]; env?: string[]; network?: boolean; memory?: number };
  faults: [string, number][];
  thinking: { actions: number; total: number; worst: number };
}

type Swings = Record<string, { total: number; won: number; lost: number; units: number }>;

type PlayRate = { contracts: number; tricks: number };
type PlayComparison = { home: PlayRate; away: PlayRate; compared: number; better: string | null };

/** As in `explain --json`. */
interface Explained {
  units: number;
  margin: number;
  play: Record<string, PlayComparison>;
  parts?: Record<Part, { total: number; mean: number; interval: number[] | null }>;
  bidding_by_kind?: Swings;
  bidding_by_first_call?: Swings;
}

type Rate = "imps_below_par" | "reached_par" | "declaring" | "leading" | "defending";
type Accuracy = { bot: number } & Record<Rate, { total: number; deals: number }>;
type Tie = { places: (number | null)[]; match: number | null; winner: number | null };
type PlacedFault = Fault & { match: number; unit: number; board: number; room: string; index: number; bot: number };
type Ruling = {
  bot: number;
  kind: string;
  time: string;
  changed: string;
  reason: string;
  seedHash: string | null;
  voids: number[];
  forfeits: number[];
  adds: number[];
};
type Standing = Record<"bot" | "score" | "margin" | "matches" | "faults" | "byes" | "penalty", number> & {
  withdrawn: boolean;
};

/** A file of a published site. It is saved as `name`. `match` is null where it has the whole event. */
type Download = { path: string; name: string; about: string; match: number | null };
/** `isFront` is true in the site's index.html, and false in its detailed report. */
type Site = { isFront: boolean; hasGivenDeals: boolean; published: string; downloads: Download[] };

interface CallGroup {
  auction: string[];
  new: string;
  old: string;
  boards: number;
  margin: number;
  examples: { unit: number; board: number; margin: number }[];
}

type VariedOption = { key: string; choices: string[]; low: number | null; high: number | null };

/** As in `tune --json`, but with its values in the order of the search's options. */
interface TriedSetting {
  options: string[];
  boards: number;
  differing: number;
  mean: number | null;
  interval: number[] | null;
  faults: number;
}

type Search = { options: VariedOption[]; tried: TriedSetting[] };

/** What harness/web/report_comparison.py writes. `tune` has a `result` once its search has ended. */
interface Comparison {
  new: number;
  old: number;
  search: Search | null;
  result: {
    matches: number[];
    title: string;
    units: number;
    verdict: [label: string, text: string][];
    lost: CallGroup[];
    won: CallGroup[];
    /** What home and away gained on their units, where the margin is the difference. */
    totals: number[] | null;
    running: number[][];
  } | null;
}

type Ranges = Record<"points" | "spades" | "hearts" | "diamonds" | "clubs", number[]>;
type ExampleHand = Record<"board" | "match" | "unit" | "deal" | "action", number> & { room: string; hand: string };

/** This and the next three are as in `audit --json`. */
interface CallAsPlayed {
  auction: string[];
  call: string;
  times: number;
  said: string | null;
  examples: ExampleHand[];
}

interface AuditFinding extends CallAsPlayed {
  departures: number;
  summary: string;
}

interface CardLine extends CallAsPlayed {
  section: string;
  artificial: boolean;
  forcing: boolean;
  untrue: number;
  usual: Ranges;
}

interface Audit {
  calls: number;
  explained: number;
  checked: number;
  untrue: number;
  findings: AuditFinding[];
  card: CardLine[];
}

interface ReportData {
  /** By bot; null for a person, and in a comparison. `units` is how many of each match were audited, if not all. */
  audits: { bots: (Audit | null)[]; units: number | null };
  comparison: Comparison | null;
  run: {
    id: string;
    harness: string;
    title: string;
    /** In an entrant's copy, that entrant. */
    reader: number | null;
    isGauntlet: boolean;
    byeScore: number;
    started: string;
    format: "teams" | "single" | "rubber";
    count: number;
    unitNoun: string;
    oneTable: boolean;
    finished: boolean;
    seedHash: string;
    dealsFile: string | null;
    settings: Partial<
      Record<"bidding_only" | "play_only" | "same_deals" | "sandbox" | "online_builds", boolean> &
        Record<"move_time" | "deal_time" | "max_faults" | "swiss" | "knockout", number | null> & {
          sprt: number[] | null;
        }
    >;
  };
  bots: Bot[];
  matches: Match[];
  units: Unit[];
  standings: Standing[];
  bracket: { name: string; ties: Tie[] }[];
  /** The names of the rounds that are not paired yet. */
  unpaired: string[];
  site: Site | null;
  /** The commands that a page may advise. A published site has none. */
  commands: Record<"resume" | "report" | "analyse", string> | null;
  winner: number | null;
  byes: Counts;
  rulings: Ruling[];
  changes: { bot: number; time: string }[];
  leftOut: { name: string; reason: string }[];
  faults: PlacedFault[];
  analysis: { bots: Accuracy[]; solved: number; deals: number } | null;
  explained: Record<string, Explained>;
  files: { prefix: string; starts: [match: number, unit: number][] } | null;
  /** How many deals are left out because another match has yet to play them. */
  withheld: number;
  opensAt: [match: number, unit: number] | null;
}

// The scripts' own.

/** A call or a card. `seat` is the hand, `by` who chose it, and `step` how many actions are made with it. */
interface Action {
  choice: string;
  isCard: boolean;
  seat: string;
  by: string;
  step: number;
  explanation?: string;
  note?: string;
  faults: Fault[];
  lost?: number;
  /** For the call that lost a swing in the bidding, what it cost. */
  cost?: string;
  values?: Counts;
}

interface Story {
  unit: Unit;
  room: number;
  deal: Deal;
  actions: Action[];
  calls: Action[];
  tricks: { cards: Action[]; winner: string }[];
}

interface Column<T> {
  head: Content;
  cell: (item: T, place: number) => Content;
  classes?: string;
  sorted?: string | false;
}

interface Page {
  title: string;
  content: Content;
  trail?: Content;
  /** Called when the page is in the document, with the unit that was shown before it. */
  enter?: (from?: Row) => void;
  leave?: () => void;
  onKey?: (event: KeyboardEvent) => boolean;
  unit?: Row;
}
