// Callers and callees, in the pages that test_report_use.py wrote. Usage: calls.mjs FOLDER
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { withBrowser } from "../../tests/browser.mjs";
import { testsIn } from "./reader.mjs";

const answers = JSON.parse(readFileSync(join(process.argv[2], "answers.json")));

// Runs in the page. The rows of `tprof tree --calls`, as the page would word them.
/* global count, duration, percent */
function inWords([total, ...rows]) {
    const labels = { null: "Top level", [total.name]: "Itself (in other rows)" };
    const words = ({ role, name, calls, time_ns: time }) =>
        (role === "self" ? ["Self time", ""] : [labels[name] ?? name, count(calls)])
            .concat(duration(time), percent(time, total.time_ns))
            .join("|");
    return [duration(total.time_ns), ...rows.map((row) => `${row.role === "caller"} ${words(row)}`).sort()];
}

await withBrowser(async (open) => {
    const visit = testsIn(open);
    await visit("they are those of `tprof tree --calls`, and lead onward", "random", async (reader, page) => {
        for (const [place, [name, answer]] of Object.entries(answers).entries()) {
            await page.click(`${["#statistics", "#callers"][place] ?? "#callees"} .name:text-is('${name}')`);
            const [time, ...rows] = await page.evaluate(inWords, answer);
            const callers = (await reader.rows("#callers")).map((row) => `true ${row}`);
            const callees = (await reader.rows("#callees")).map((row) => `false ${row}`);
            deepEqual([...callers, ...callees].sort(), rows);
            match(await reader.text("#chosen-figures"), new RegExp(`, ${time} in all$`));
            equal((await reader.rows("#statistics")).find((row) => row.startsWith(`${name}|`)).split("|")[2], time);
        }
        ok(await page.isHidden("#calls-rough"));
    });

    await visit("a span has none", "game", async (reader, page) => {
        await page.click("#statistics .name:text-is('download')");
        match(await reader.text("#chosen-figures"), /^1 call, 7.00 ms in all, 7.00 ms of it in spans/);
        ok(await page.isHidden("#calls"));
    });

    await visit("what the page lacks has a row", "wide", async (reader, page) => {
        const [, held] = (await reader.omissions()).match(/have the (\d+) pairs of names with the most time, of 20001/);
        await page.click("#statistics .name:text-is('main')");
        const [label, , time] = await reader.texts("#callees tr:last-child td");
        deepEqual([label, time], ["Not in this page", await page.evaluate(`duration(${(20001 - held) * 100})`)]);
    });

    await visit("forgotten paths are owned up to", "paths", async (_, page) => {
        await page.click("#statistics .name:text-is('main')");
        ok(await page.isVisible("#calls-rough"));
    });

    await visit("a search marks its matches in the tree, and they open", "game", async (reader, page) => {
        await page.keyboard.type("/frame");
        deepEqual([await reader.names("tree"), await reader.texts("#tree mark")], [["frame"], ["frame"]]);
        await page.click("#tree tr:has(mark) .twisty");
        deepEqual([await reader.names("tree"), await reader.texts("#tree mark")], [["frame", "load"], ["frame"]]);
    });
});
