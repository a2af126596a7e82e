// The findings and verdicts in the pages that test_report_findings.py wrote. Usage: findings.mjs FOLDER
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import axe from "axe-core";

import { withBrowser } from "../../tests/browser.mjs";
import { testsIn } from "./reader.mjs";

const said = JSON.parse(readFileSync(join(process.argv[2], "said.json")));

async function testWords(visit) {
    for (const [name, text] of Object.entries(said)) {
        await visit(`the words of tprof frames: ${name}`, name, async (reader) => {
            const [findings, worst = ""] = text.split("\n\n").map((part) => part.trim().replace(/^ +/gm, ""));
            deepEqual(await reader.texts("#findings li > span"), findings.split("\n"));
            await reader.goToFrame(worst.match(/^Frame (\d+)/)[1]);
            const verdict = await reader.text("#verdict");
            for (const sentence of worst.match(/^(Culprit|Grew most|Meanwhile).*/gm) ?? []) {
                ok(verdict.includes(sentence), `${sentence}\n${verdict}`);
            }
        });
    }
}

async function testPlaces(visit) {
    await visit("the page opens at a crash", "crash", async (reader) => {
        match((await reader.texts("#findings li"))[0], /^Dumped because of SIGSEGV/);
        match(await reader.title(), /^Frame 19 took at least/);
        match(await reader.text("#verdict"), /It is unfinished/);
    });

    await visit("the page opens at a hang, which has a link", "hang", async (reader, page) => {
        const isAtHang = async () => {
            equal(await reader.title(), "2.00 s outside the frames");
            match(await reader.labels(), /^autosave {2}2.00 s$/m);
        };
        await isAtHang();
        await reader.press("p");
        match(await reader.title(), /^Frame 20 /);
        await page.click("#findings li:first-child button");
        await reader.reload();
        await isAtHang();
        await reader.press("n");
        match(await reader.title(), /^Frame 21 /);
    });

    await visit("each missed frame is marked, under the budget", "missed", async (reader, page) => {
        equal((await reader.labels("#frame-chart")).match(/×/g).length, 20);
        match(await page.innerText("#budget-help"), /budget of 16.00 ms/);
        match((await reader.pointAt(/×/, "#frame-chart", [0, 40])).join(" "), /^Frame 10: .*Missed/);
        await reader.goToFrame(11);
        match(await reader.text("#verdict"), /It was busy for 1\.\d\d ms/);
        await page.evaluate(axe.source);
        deepEqual((await page.evaluate("axe.run()")).violations, []);
    });

    await visit("a lasting change leads to a typical slow frame", "slope", async (reader, page) => {
        await page.click("#findings li:first-child button");
        ok(Number((await reader.title()).match(/\d+/)[0]) > 190);
    });

    await visit("the rows add up, with what shrank", "shrank", async (reader, page) => {
        deepEqual(
            (await reader.rows("#grown")).map((row) => row.split("|").slice(0, 4).join("|")),
            ["update|+4.00 ms|5.00 ms|1.00 ms", "draw|−500.00 µs|500.00 µs|1.00 ms", "All others|+500 ns||"].concat(
                "Busy time|+3.50 ms||",
            ),
        );
        await page.click("#grown th button");
        match(await reader.title(), /^Frame 9 /);
    });

    await visit("the culprit's thread is in sight", "workers", async (reader) => {
        match(await reader.text("#verdict"), /pathfind.*thread 16.*and 10 more were idle/);
        match(await reader.labels(), /^Thread 16\npathfind {2}100.00 ms$/m);
    });

    await visit("all the findings stay shown", "causes", async (reader, page) => {
        const before = await page.locator("#findings li:visible").count();
        await page.click("#more-findings");
        await reader.reload();
        deepEqual([before, await page.locator("#findings li:visible").count()], [6, 9]);
    });
}

await withBrowser(async (open) => {
    await testWords(testsIn(open));
    await testPlaces(testsIn(open, { viewport: { width: 1366, height: 768 }, colorScheme: "light" }));
    await testPlaces(testsIn(open, { viewport: { width: 480, height: 768 }, colorScheme: "dark" }));
});
