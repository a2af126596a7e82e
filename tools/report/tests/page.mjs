// Uses the pages that test_report.py wrote as a reader would. Usage: page.mjs FOLDER
import assert from "node:assert/strict";

import { withBrowser, withFirefox } from "../../tests/browser.mjs";
import { testsIn } from "./reader.mjs";

const { deepEqual, doesNotMatch, equal, match, notEqual, ok } = assert;
const matchAll = (text, ...patterns) => patterns.forEach((pattern) => match(text, pattern));

// Runs in the page. The names whose unpacked calls do not add up to their statistics.
/* global readCapture */
async function wrongTotals() {
    const capture = await readCapture();
    const totalOf = (name) =>
        capture.callsOf(name).reduce((total, call) => total + capture.items.end[call] - capture.items.start[call], 0);
    return capture.statistics.filter(({ name, total }) => totalOf(name) !== total);
}

async function testFrames(visit) {
    await visit("the headline and every frame of a real capture", "drift", async (reader, page) => {
        const findings = await reader.texts("#findings li");
        ok(
            findings.some((line) => /slower/.test(line) && /entity/.test(line) && /1[12],?\d\d\d/.test(line)),
            findings,
        );
        ok(
            findings.some((line) => /\b33\b/.test(line) && /autosave/.test(line)),
            findings,
        );
        match(await reader.text("#verdict"), /A spike.*Culprit: autosave/);
        match(await reader.omissions(), /^Nothing/);
        deepEqual(await page.evaluate(wrongTotals), []);
        // The spikes reach 8.86 ms, and the scale stays with the ordinary frames.
        const scale = (await reader.labels("#frame-chart")).match(/[\d.]+(?= ms)/g).map(Number);
        ok(Math.max(...scale) < 4, scale);

        await reader.goToFrame("14,656");
        match(await reader.title(), /^Frame 14,656 took/);
        match(await reader.text("#verdict"), /times the median around it/);
        match(await reader.labels(), /^update/m);
        await page.click("#next");
        match(await reader.title(), /^Frame 14,657 took/);
        for (let i = 0; i < 5; i++) {
            await page.click("#chart-in");
        }
        match((await reader.pointAt(/^14,660$/, "#frame-chart", [-4, -30]))[0], /^Frame 14,660:/);
        await reader.click();
        match(await reader.title(), /^Frame 14,660 took/);
        await reader.goToFrame(20001);
        equal(await reader.title(), "There is no frame 20,001");
    });

    await visit("a frame is explained, and is a place on one timeline", "game", async (reader, page) => {
        equal(await reader.title(), "Frame 17 took 9.00 ms");
        deepEqual(await reader.texts("#figures dd"), ["30", "2.00 ms", "9.00 ms", "9.00 ms", "1"]);
        match(await reader.text("#verdict"), /load, \+7.00 ms; 8 calls, where a typical frame has 1/);
        const headings = await reader.texts("#grown th");
        equal(new Set(headings).size, headings.length);
        deepEqual(await reader.texts("#frame-values td"), ["heap", "60005", "60000 to 60005", "checkpoint", "1"]);
        matchAll(await reader.labels(), /^download {2}7.00 ms$/m, /^checkpoint$/m, /^mix/m);

        // The axis, the tooltip and the plot count from one zero.
        match(await reader.labels(), /^260 ms$/m);
        deepEqual((await reader.pointAt(/^frame/)).slice(0, 2), ["frame", "9.00 ms, from 260.000 ms"]);
        await reader.press("n");
        equal(await reader.title(), "Frame 18 took 2.00 ms");
        ok(await page.isHidden("#tooltip"));
        deepEqual(await reader.pointAt(/^300 ms$/, "#variables canvas", [0, -30]), ["60003", "at 300.00 ms"]);
        deepEqual((await reader.labels("#variables canvas")).match(/^6\d{4}$/gm), ["60005", "60000"]);

        await page.click("#whole-capture");
        matchAll(await reader.labels(), /^loading {2}100.00 ms$/m, /^audio/m);
    });

    await visit("cut frames and calls are marked", "clipped", async (reader) => {
        await reader.goToFrame(1);
        equal(await reader.title(), "Frame 1 took at least 1.00 ms");
        deepEqual((await reader.texts("#statistics tbody tr:first-child td")).slice(0, 2), ["frame", "14 (1 cut)"]);
        match(await reader.text("#tree"), /14 \(1 cut\)/);
        match(await reader.omissions(), /range of time/);
    });

    await visit("a late clock, wide values, waits and dropped events", "recorded", async (reader) => {
        match(await reader.text("#subtitle"), /times count from 2,000 s/);
        matchAll(await reader.labels(), /^Off the CPU {2}400.00 µs$/m, /^7 events dropped$/m, /^0.5 ms$/m);
        deepEqual((await reader.labels("#variables canvas")).match(/^\d{9,}$/gm), [
            "18446744073709551615",
            "9007199254740993",
        ]);
        match(await reader.omissions(), /dropped 7 events/);
    });

    await visit("each thread numbers its own frames", "two_threads_of_frames", async (reader, page) => {
        equal(await reader.title(), "Frame 5 took 24.00 µs");
        await page.selectOption("#frame-thread", { index: 0 });
        await reader.reload();
        equal(await reader.title(), "Frame 1 took 10.00 µs");
    });
}

async function testNames(visit) {
    await visit("a name is chosen in the table, the tree or the timeline", "game", async (reader, page) => {
        await page.click("#statistics .name:text-is('loading')");
        await page.click("#longest-call");
        match(await reader.text("#readout"), /^loading · 100.00 ms/);
        await reader.press("w");

        await page.click("#tree .name:text-is('load')");
        match(await reader.labels(), /^load/m);
        doesNotMatch(await reader.labels(), /^(frame|mix)/m);
        deepEqual(await reader.pointAt(/^20$/, "#cost-chart", [-4, -20]), ["Frame 20", "1.00 ms in load"]);
        await reader.press("Escape");
        ok(await page.isHidden("#chosen"));

        await reader.pointAt(/^mix/);
        await reader.click();
        equal(await reader.text("#chosen-name"), "mix");
        await page.mouse.down({ clickCount: 2 });
        await page.mouse.up({ clickCount: 2 });
        match(await reader.labels(), /^260.5 ms$/m);
        await reader.pointAt(/^mix/);
        await page.mouse.down();
        await page.mouse.move(1200, 500);
        await page.mouse.up();
        match(await reader.labels(), /^259.5 ms$/m);
        equal(await reader.text("#chosen-name"), "mix");

        await page.click("#tree button.twisty");
        deepEqual(await reader.names("tree"), ["audio", "mix"]);
    });

    await visit(
        "a name shows its files and lines, and without frames its cost over time",
        "recorded",
        async (reader, page) => {
            await page.click("#statistics .name");
            equal(await reader.text("#chosen-sites"), "ai.c:10, hud.c:20");
            // The inner call adds nothing to the outer.
            equal((await reader.pointAt(/^0.9 ms$/, "#cost-chart", [20, -20]))[0], "5.00 µs");
        },
    );

    await visit("--by-site puts the site in the labels and the search", "by_site", async (reader, page) => {
        deepEqual(await reader.names("statistics"), ["update (ai.c:10)", "update (hud.c:20)"]);
        match(await reader.labels(), /^update \(ai.c:10\)/m);
        await page.fill("#search", "hud.c");
        deepEqual(await reader.names("statistics"), ["update (hud.c:20)"]);
    });

    await visit("one search serves all, and the address holds the view", "game", async (reader, page) => {
        await page.fill("#search", "MIX");
        deepEqual([await reader.names("statistics"), await reader.names("tree")], [["mix"], ["mix"]]);
        doesNotMatch(await reader.labels(), /^load/m);
        await page.fill("#search", "absent");
        equal(await reader.text("#search-result"), "Nothing matches");
        await page.fill("#search", "load");
        equal(await reader.text("#search-result"), "Found 3 names");
        deepEqual(await reader.names("tree"), ["loading", "frame", "load"]);
        await page.fill("#search", "");

        await page.click("#statistics th:nth-child(2) button");
        equal((await reader.names("statistics"))[0], "load");
        await page.click("#zoom-out");
        await page.click("#thread-summary");
        await page.uncheck("#thread-boxes label:nth-child(2) input");
        const seen = async () => [await reader.title(), await reader.labels(), await reader.names("statistics")];
        const before = await seen();
        doesNotMatch(before[1], /^mix/m);
        await reader.reload();
        deepEqual(await seen(), before);
        await page.click("#next");
        await page.goBack();
        deepEqual(await seen(), before);
        await page.goBack();
        match(await reader.labels(), /^mix/m);
        await page.goto(`${page.url().split("#")[0]}#frame=3&time=x&name=absent&call=999&sort=99&thread=7&chart=9_2`);
        equal(await reader.title(), "Frame 3 took 2.00 ms");
    });

    await visit("names stay text", "markup", async (reader, page) => {
        const shown = [
            "</script><img id=injected src=x onerror=alert(1)>",
            "<!--<script>",
            "__proto__",
            '"\\\\xff\\x1b',
        ];
        deepEqual(new Set(await reader.names("statistics")), new Set(["frame", ...shown]));
        deepEqual(await reader.texts("#variables h3"), shown);
        await page.click("#statistics .name:has-text('injected')");
        await reader.reload();
        equal(await reader.text("#chosen-name"), shown[0]);
        equal(await page.locator("img, #injected").count(), 0);
        match(await reader.omissions(), /infinite or NaN: 4/);
    });
}

async function testAccess(visit) {
    await visit("the keyboard", "game", async (reader, page) => {
        const before = await reader.labels();
        await page.evaluate(() =>
            addEventListener("keydown", (event) => {
                document.wasTaken ||= event.defaultPrevented;
            }),
        );
        await reader.press("ArrowRight", "ArrowDown", "ArrowLeft", "ArrowUp");
        deepEqual([await reader.labels(), await page.evaluate(() => document.wasTaken)], [before, false]);

        await page.focus("#to-worst");
        await reader.press("Tab", "ArrowDown", "ArrowDown", "ArrowDown");
        match(await reader.text("#readout"), /^load · 1.00 ms, from 26[34].000 ms/);
        await reader.press("ArrowUp", "Shift+ArrowRight");
        match(await reader.text("#readout"), /^frame · 2.00 ms, from 270.000 ms/);
        await reader.press("Enter", "0");
        equal(await reader.text("#chosen-name"), "frame");
        await reader.press("Escape", "ArrowRight");
        notEqual(await reader.labels(), before);
        await reader.press("ArrowLeft");
        equal(await reader.labels(), before);
    });

    await visit("a tall timeline, and narrow windows", "tall", async (reader, page) => {
        match(await reader.omissions(), /^Nothing/);
        const axis = async () => (await reader.drawn()).filter(({ y }) => y < 20);
        const offset = async () =>
            (await page.locator("#timeline-canvas").boundingBox()).y -
            (await page.locator("#timeline").boundingBox()).y;
        const before = await axis();
        await reader.pointAt(/^job 3/);
        await page.mouse.wheel(0, 100_000);
        await page.waitForFunction(() =>
            document.getElementById("timeline-canvas").texts.some(({ text }) => /level_300/.test(text)),
        );
        deepEqual([await axis(), await offset()], [before, 0]);
        await page.keyboard.down("Control");
        await page.mouse.wheel(0, -100);
        await page.keyboard.up("Control");
        await page.waitForURL(/time=/);
        match(await reader.labels(), /level_300/);

        await page.fill("#search", "level_40");
        for (const width of [683, 480]) {
            await page.setViewportSize({ width, height: 900 });
            equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
            const isReadable = (name) =>
                name.scrollHeight <= name.clientHeight + 1 && name.getBoundingClientRect().right <= innerWidth;
            deepEqual(await page.evaluate(`[...new Set([...document.querySelectorAll(".name")].map(${isReadable}))]`), [
                true,
            ]);
        }
    });
}

async function testSizes(visit) {
    await visit("two million zones with random times all open", "noisy", async (reader) => {
        match(
            await reader.omissions(),
            /^On the timeline and in each frame, times are rounded down to [^.]*\.\d\d µs\.$/,
        );
        await reader.goToFrame(1234);
        equal(await reader.text("#frame-lacks"), "");
        match(await reader.text("#timeline-lacks"), /^Times are rounded/);
    });

    await visit("a larger capture keeps what matters, and says what it lacks", "large", async (reader, page) => {
        match(await reader.omissions(), /The page has [\d,]+ of 4,500,004 zones.* of 60,000 frames/);
        for (const [number, cause] of [
            ["12,345", /Culprit: save/],
            ["42,347", /Culprit: collect/],
        ]) {
            await reader.goToFrame(number);
            match(await reader.text("#verdict"), cause);
            equal(await reader.text("#timeline-lacks"), "");
        }
        match(await reader.labels("#variables canvas"), /^77$/m);

        await reader.goToFrame(30000);
        equal(await reader.title(), "Frame 30,000 is not in this page");
        match(await reader.text("#timeline-lacks"), /shorter than/);
        await page.click("#frame-lacks button");
        match(await reader.title(), /^Frame 29,\d+ took 73.00 µs/);
        match(await reader.labels(), /^update/m);
        await reader.goToFrame(30001);
        match(await reader.text("#frame-lacks"), /--start=\d+ns.*Frame 30,002 is not in this page: Next opens 30,003/);

        await page.click("#statistics .name:text-is('rare')");
        await page.click("#longest-call");
        match(await reader.text("#readout"), /^rare · 100 ns/);
        await reader.press("Escape", "Home");
        match(await reader.labels(), /^loading/m);
    });

    await visit("too many names", "crowded", async (reader) => {
        matchAll(await reader.omissions(), /of 20,040 zones/, /statistics/, /tree/, /variables/);
    });
    await visit("unfinished zones, very deep", "deep", async (reader) =>
        match(await reader.title(), /^Frame 1 took at least/),
    );
    await visit("a damaged capture", "damaged", async (reader, page) => {
        ok(await page.isVisible("#damaged"));
        equal(await reader.title(), "The whole capture");
        match(await reader.labels(), /^compile/m);
    });
    await visit("an empty capture", "empty", async (reader) => equal(await reader.text("#statistics"), "No calls."));
}

await withBrowser(async (open) => {
    for (const group of [testFrames, testNames, testAccess, testSizes]) {
        await group(testsIn(open));
    }
});

await withFirefox((open) =>
    testsIn(open)("Firefox", "firefox", async (reader, page) => {
        match(await reader.labels(), /^autosave/m);
        await reader.goToFrame(14656);
        match(await reader.title(), /^Frame 14,656 took/);
        await page.click("#statistics .name:text-is('entity')");
        await page.click("#longest-call");
        match(await reader.text("#readout"), /^entity · 1.81 ms/);
    }),
);
