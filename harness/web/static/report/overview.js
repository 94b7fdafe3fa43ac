// @ts-check
/* The pages of a run and of a match. */

import { accuracyCard, botsCard } from "./bots.js";
import { columnsFor, sortedBy } from "./columns.js";
import { comparisonCards } from "./comparison.js";
import { findingsNotice } from "./disclosure.js";
import { explainAdvice, explainCard } from "./explain.js";
import { conductCard } from "./faults.js";
import { unitList } from "./list.js";
import { matchCard, matchTiles } from "./matches.js";
import { badge, card, downloadLink, facts, grid, note } from "./parts.js";
import { bots, data, MARGIN, matches, matchName, roundName, run, runName } from "./run.js";
import { bracketCard, rulingsCard } from "./stages.js";
import { crossTable, standingsCard } from "./standings.js";
import { capital, dateAndTime, duration, plural, signed } from "./text.js";
import { allRows } from "./units.js";
import { el, fill } from "./widget.js";

const SWINGS = 8;

/** The event's format, as phrases. */
export function formatInWords() {
  const { swiss, knockout, sprt } = run.settings;
  const hasSeveral = matches.length > 1 && !data.comparison;
  const stages = [
    swiss ? `Swiss of ${plural(swiss, "round")}` : hasSeveral && (run.isGauntlet ? "gauntlet" : "round-robin"),
    knockout && `knockout of ${knockout}`,
  ];
  const teams = run.oneTable ? "duplicate scoring" : "teams";
  return [
    { teams, single: "single deals", rubber: "rubber bridge" }[run.format],
    stages.filter(Boolean).join(", then a "),
    `${sprt ? "up to " : ""}${plural(run.count, run.unitNoun)}${hasSeveral ? " a match" : ""}`,
  ].filter(Boolean);
}

/** @param {Content} finder */
function heading(finder) {
  const { settings } = run;
  const summary = capital([...formatInWords(), dateAndTime(run.started)].join(" · "));
  const badges = [
    !run.finished && badge("Unfinished", "warning"),
    data.changes.length > 0 && badge("A bot changed during the run", "warning"),
    data.leftOut.length > 0 && badge(`${plural(data.leftOut.length, "entrant")} left out`, "warning"),
    settings.bidding_only && badge("Bidding only, scored double dummy"),
    settings.play_only && badge("Play only, after given auctions"),
    settings.same_deals && badge("The same deals in every round"),
    badge(!settings.sandbox ? "Not sandboxed" : settings.online_builds ? "Sandboxed, with online builds" : "Sandboxed"),
  ];
  return el(".title", finder, el("h1", runName()), el("p", el("span.quiet", summary), badges));
}

function runCard() {
  const { move_time: clock, deal_time: bank, max_faults: limit, sprt } = run.settings;
  return card(
    "The run",
    facts([
      ["Clock", clock ? `${duration(clock)} an action` : "none"],
      ["Time bank", bank && `${duration(bank)} a seat for each deal`],
      ["Forfeit", typeof limit === "number" && `after more than ${plural(limit, "fault")}`],
      ["Sequential test", sprt && `${signed(sprt[0], 2)} against ${signed(sprt[1], 2)} ${MARGIN}s a ${run.unitNoun}`],
      ["Deals from", run.dealsFile],
      ["Seed's hash", el("code", run.seedHash)],
      ["Identifier", el("code", run.id)],
      ["Referee", `bridge-harness ${run.harness}`],
    ]),
  );
}

/** A match's are half to each side, so that the winner's worst are seen. @param {Row[]} rows @param {boolean} named */
export function swingsCard(rows, named) {
  /** @param {(row: Row) => number} size @param {number} count */
  const top = (size, count) =>
    sortedBy(
      rows.filter((row) => size(row) > 0),
      size,
      true,
    ).slice(0, count);
  const biggest = named
    ? top((row) => Math.abs(row.margin ?? 0), SWINGS)
    : [1, -1].flatMap((sign) => top((row) => sign * (row.margin ?? 0), SWINGS / 2));
  const title = `Biggest ${run.oneTable ? "scores" : "swings"}${named ? "" : " each way"}`;
  const columns = columnsFor(biggest, {}, { named, brief: true });
  return biggest.length > 0 && rows.length > SWINGS && card(title, grid(biggest, columns, { link: true }));
}

/** @param {Match | undefined} match */
function whyNoUnits(match) {
  if (match?.counts === false) return "A ruling cancelled this match, so they do not count.";
  if (!(match ? [match] : matches).some((each) => each.withheld))
    return match?.result ? "None was played." : "Nothing has been played yet.";
  if (match && run.reader !== null && !match.players.includes(run.reader))
    return `This copy holds only the ${run.unitNoun}s of ${bots[run.reader].name}.`;
  return `They are shown once every match that has the same ${run.unitNoun}s has played them.`;
}

/** The page is drawn at once, and its list when the rows have come. @param {Match | undefined} match @param {Place} place */
export function listing(match, place) {
  const title = `${capital(run.unitNoun)}s`;
  const element = el(".stack", card(title, note("Loading…")));
  const ready = allRows().then((all) => {
    const rows = match ? all.filter((row) => row.match === match.number) : all;
    const list = (match ? [match] : matches).some((each) => each.listed) ? unitList(rows, match, place) : null;
    const swings = !data.comparison && swingsCard(rows, !match);
    fill(
      element,
      swings,
      list?.element ?? card(title, note(data.comparison ? "No board differs." : whyNoUnits(match))),
    );
    return list;
  });
  let isNew = true;
  /** A page that was shown before is scrolled back to where it was. @param {Row} [from] */
  async function enter(from) {
    const list = await ready;
    if (!element.isConnected) return;
    const row = list?.enter(from);
    if (isNew && row) row.scrollIntoView({ block: "center" });
    else if (isNew && list?.isChosen) list.element.scrollIntoView();
    isNew = false;
  }
  const onclick = () => element.lastElementChild?.scrollIntoView();
  return { element, enter, finder: el("button.turn", { type: "button", onclick }, `${title} ↓`) };
}

/** @param {Place} place @returns {Page} */
export function runPage(place) {
  const { comparison } = data;
  const shown = comparison ? matches.filter((match) => match.counts) : matches;
  const only = shown.length === 1 && shown[0].counts ? shown[0] : undefined;
  const { element, enter, finder } = listing(only, place);
  const content = [
    heading(finder),
    !run.finished &&
      note(
        "The run is unfinished, and this is what has been played so far. ",
        data.commands && run.reader === null && [el("code", data.commands.resume), " carries on."],
      ),
    data.withheld > 0 && note(`Left out: ${plural(data.withheld, "deal")} that another match has yet to play.`),
    findingsNotice(),
    comparison ? comparisonCards(comparison) : only && matchCard(only),
    only && only.listed > 0 && [explainCard(only), explainAdvice(only)],
    data.bracket.length > 0 && bracketCard(),
    !run.oneTable && !comparison && el(bots.length > 6 ? ".stack" : ".pair", standingsCard(), crossTable()),
    data.rulings.length > 0 && rulingsCard(),
    !only && !comparison && matchTiles(),
    data.analysis && accuracyCard(data.analysis),
    element,
    conductCard(),
    botsCard(),
    runCard(),
  ];
  return { title: runName(), content, enter };
}

/** @param {Match} match @param {Place} place @returns {Page} */
export function matchPage(match, place) {
  const { element, enter, finder } = listing(match, place);
  const title = el(
    ".title",
    finder,
    el("h1", matchName(match)),
    el("p.quiet", `Match ${match.number} · ${roundName(match)}`),
  );
  const file = data.site?.downloads.find((each) => each.match === match.number);
  const download = file && note(downloadLink(file, `Download ${file.name}`), `. ${file.about}`);
  const content = [title, matchCard(match), explainCard(match), explainAdvice(match), element, download];
  return { title: matchName(match), trail: el("a", { href: "#run" }, runName()), content, enter };
}
