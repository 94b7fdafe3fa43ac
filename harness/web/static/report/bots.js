// @ts-check
/* What is said of each bot: how it was entered and confined, and how near it came to perfect play. */

import { cardLink } from "./disclosure.js";
import { badge, botName, card, facts, grid, note } from "./parts.js";
import { bots, data, run } from "./run.js";
import { dateAndTime, number, plural } from "./text.js";
import { el } from "./widget.js";

/** @param {NonNullable<ReportData["analysis"]>} analysis */
export function accuracyCard(analysis) {
  /** @type {(head: string, name: Rate, show?: (mean: number) => string) => Column<Accuracy>} */
  const rate = (head, name, show = (mean) => number(mean, 2)) => ({
    head,
    cell: ({ [name]: { total, deals } }) =>
      deals ? el("span", { title: `${number(total)} in ${plural(deals, "deal")}` }, show(total / deals)) : "–",
    classes: ".number",
  });
  const [bid, played] = [!run.settings.play_only, !run.settings.bidding_only];
  const some = analysis.solved < analysis.deals ? `${number(analysis.solved)} of ` : "";
  return card(
    "Against perfect play",
    grid(analysis.bots, [
      { head: "Bot", cell: (row) => botName(row.bot), classes: ".name" },
      bid && rate("IMPs below par", "imps_below_par"),
      bid && rate("Par or better", "reached_par", (share) => `${number(100 * share)}%`),
      played && rate("Tricks lost as declarer", "declaring"),
      played && rate("On lead", "leading"),
      played && rate("In defence", "defending"),
    ]),
    note(
      `Means for one deal, from ${some}${plural(analysis.deals, "deal")} solved double dummy. `,
      bid && "The auction is judged by what its contract scores with best play. ",
      "A solver sees all four hands, so no fair bot reaches zero.",
    ),
  );
}

/** @param {Bot} bot */
function confinement(bot) {
  if (bot.trusted)
    return "Trusted: it was not confined, so the referee could neither hide the deals from it nor keep its seats apart.";
  if (bot.spec === "human") return null;
  if (bot.house) return "A house robot, which is not confined.";
  if (!run.settings.sandbox) return "Not confined.";
  const { read, env, network, memory } = bot.grants;
  const [paths, names] = [read, env].map((values) => [values ?? []].flat().join(", "));
  const granted = [paths && `reading ${paths}`, names && `the variables ${names}`, network && "the network"].filter(
    Boolean,
  );
  const cap = memory ? ` Its memory was capped at ${number(memory / 2 ** 20)} MiB.` : "";
  return (granted.length ? `Confined, and granted ${granted.join("; ")}.` : "Confined, with nothing granted.") + cap;
}

/** @param {Bot} bot @param {number} place */
function entry(bot, place) {
  const changes = data.changes.filter((change) => change.bot === place);
  /** @param {string | undefined} spec */
  const part = (spec) => spec !== undefined && (spec ? el("code", spec) : "another bot");
  return el(
    ".entrant",
    el("h3", botName(place, bot.house && badge("house robot"), bot.withdrawn && badge("withdrawn", "warning"))),
    facts([
      ["Entered as", bot.spec && el("code", bot.spec)],
      ["Cards played by", part(bot.roles.cards)],
      ["South and West", part(bot.roles.partner)],
      ["System", bot.system],
      ["As played", cardLink(place)],
      ["Options", bot.options.join(", ")],
      ["Sandbox", confinement(bot)],
      ["Fingerprint", bot.fingerprint && el("code", { title: bot.fingerprint }, bot.fingerprint.slice(0, 23))],
      ["Files changed", changes.map((change) => `before the resume on ${dateAndTime(change.time)}`).join("; ")],
    ]),
  );
}

export function botsCard() {
  const leftOut = data.leftOut.map(({ name, reason }) =>
    el(".entrant", el("h3", el("span.bot", el("bdi", name), badge("left out", "warning"))), facts([["Why", reason]])),
  );
  return card(run.oneTable ? "Players" : "Bots", el(".entrants", bots.map(entry), leftOut));
}
