// Keys, clicks and legibility, in the pages that test_report_use.py wrote. Usage: use.mjs FOLDER
import { deepEqual, equal, match, notEqual, ok } from "node:assert/strict";

import axe from "axe-core";

import { withBrowser } from "../../tests/browser.mjs";
import { testsIn } from "./reader.mjs";

/* global scrollPlaces */
const focused = (page) => page.evaluate(() => document.activeElement.id || document.activeElement.textContent);
const topOf = async (page, selector) => Math.round((await page.locator(selector).boundingBox()).y);
const scrollTo = (page, selector) => page.locator(selector).evaluate((found) => found.scrollIntoView());

// Runs in the page. Whether the top left of what has the focus can be seen.
function isFocusInSight() {
    const { left, top } = document.activeElement.getBoundingClientRect();
    return document.activeElement.contains(document.elementFromPoint(left + 4, top + 4));
}

// Runs in the page. The contrast of each of the timeline's labels with what lies just to its left.
function labelContrasts() {
    const canvas = document.getElementById("timeline-canvas");
    const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    function luminanceAfter(colour, opacity, paint = () => {}) {
        Object.assign(pen, { fillStyle: colour, globalAlpha: opacity }).fillRect(0, 0, 1, 1);
        paint();
        const [red, green, blue] = [...pen.getImageData(0, 0, 1, 1).data].map((part) => (part / 255) ** 2.2);
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
    }
    const card = getComputedStyle(canvas.closest("section")).backgroundColor;
    const topmost = new Map(canvas.texts.map((text) => [`${text.x} ${text.y}`, text]));
    return [...topmost.values()].map(({ x, y, colour, opacity }) => {
        const behind = luminanceAfter(card, 1, () => pen.drawImage(canvas, 2 - Math.round(x), -y));
        const ratio = luminanceAfter(colour, opacity) / behind;
        return Math.max(ratio, 1 / ratio);
    });
}

async function testLooks(visit) {
    await visit("axe finds nothing, and dimmed labels are legible", "game", async (reader, page) => {
        await page.click("#thread-summary");
        await page.keyboard.type("/load");
        await page.click("#tree .name:text-is('load')");
        ok((await reader.drawn()).some(({ opacity }) => opacity < 1));
        const contrasts = await page.evaluate(labelContrasts);
        ok(Math.min(...contrasts) >= 4.5, contrasts);
        await page.evaluate(axe.source);
        const { violations } = await page.evaluate("axe.run()");
        deepEqual(
            violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
            [],
        );
        ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    });
}

async function testLayout(visit) {
    await visit("the tables filter in place, and Back undoes the search", "busy", async (reader, page) => {
        await page.click("#statistics .name:text-is('draw')");
        for (const table of ["statistics", "tree"]) {
            await scrollTo(page, `#${table}`);
            const before = await topOf(page, `#${table}`);
            await page.keyboard.type("/job 104");
            deepEqual([(await reader.names(table)).at(-1), await topOf(page, `#${table}`)], ["job 104", before]);
            await page.goBack();
            deepEqual([await page.inputValue("#search"), await topOf(page, `#${table}`)], ["", before]);
            ok(await page.isVisible("#chosen"));
            await reader.press("Escape");
            notEqual(await focused(page), "search");
        }
    });

    await visit("a double click at the foot of the window zooms to the call", "game", async (reader, page) => {
        await page.locator("#timeline").evaluate((found) => found.scrollIntoView(false));
        const before = await topOf(page, "#timeline");
        await reader.pointAt(/^mix/);
        await reader.click();
        deepEqual([await reader.text("#chosen-name"), await topOf(page, "#timeline")], ["mix", before]);
        await page.mouse.down({ clickCount: 2 });
        await page.mouse.up({ clickCount: 2 });
        match(await reader.labels(), /^260.5 ms$/m);
    });

    await visit("the focus goes to the chosen name and back, and stays in sight", "busy", async (reader, page) => {
        await page.focus("#statistics tr:nth-child(30) .name");
        const name = await focused(page);
        await reader.press("Enter", "Tab");
        deepEqual([await focused(page), await page.evaluate(isFocusInSight)], ["longest-call", true]);
        await reader.press("Tab", "Enter");
        deepEqual([await focused(page), await page.isHidden("#chosen")], [name, true]);
        // Each step starts with the focus just beneath the sticky parts, and the table scrolled to the right.
        for (let left = 42; left > 0; left--) {
            await page.evaluate(() => {
                const [table, top] = [document.getElementById("statistics"), (of) => of.getBoundingClientRect().top];
                table.scrollBy(1000, top(document.activeElement) - top(table) - 34);
                scrollBy(0, top(document.activeElement) - 48);
            });
            await reader.press("Shift+Tab");
            ok(await page.evaluate(isFocusInSight), await focused(page));
        }
    });
}

async function testKeys(visit) {
    await visit("every chart and plot takes the focus, zooms and pans", "busy", async (reader, page) => {
        await page.click("#statistics .name:text-is('draw')");
        for (const [before, canvas] of [
            ["#chart-all", "#frame-chart"],
            ["#close-name", "#cost-chart"],
            ["#frame-values", "#variables > :first-child canvas"],
        ]) {
            await page.focus(before);
            const seen = [];
            for (const keys of [["Tab"], ["+", "+"], ["ArrowLeft"], ["Home"]]) {
                await reader.press(...keys);
                seen.push(JSON.stringify(await reader.drawn(canvas)));
            }
            deepEqual([new Set(seen).size, seen[3]], [3, seen[0]]);
        }
    });

    await visit("so does the cost without frames", "recorded", async (reader, page) => {
        await page.click("#statistics .name");
        await reader.press("Tab", "Tab", "Tab", "+");
        await reader.drawn("#cost-chart");
        equal(await reader.text("#cost-caption"), "Its time in each 2.50 µs");
    });

    await visit("keys go from frame to frame, and each has its own values", "busy", async (reader, page) => {
        await page.click("#frame-number");
        for (const [keys, number] of [
            [["1", "5", "Enter", "n"], 16],
            [["s"], 20],
            [["s", "s"], 40],
            [["Shift+S"], 20],
            [["Shift+Tab", "Shift+Tab", "Shift+Tab", "Shift+Tab", "Shift+Tab", "7", "Escape", "p"], 19],
        ]) {
            await reader.press(...keys);
            equal(await page.inputValue("#frame-number"), `${number}`);
            deepEqual(await reader.rows("#frame-values"), [`first|${number}|1 to 60`, `after|${number}|1 to 60`]);
        }
        await reader.goToFrame(59);
        await page.click("#next");
        equal(await focused(page), "next");
        match(await reader.text("#frame-values"), /after60/);
        await page.focus("#frame-chart");
        await reader.press("Enter");
        match(await reader.title(), /^Frame 40 /);
    });

    await visit("the whole view survives a reload, and Back undoes each step", "busy", async (reader, page) => {
        const steps = ["#thread-summary", "#more-variables", "#more-statistics", "#tree tr:nth-child(3) .twisty"];
        const seen = () => page.innerText("main");
        const views = [];
        for (const button of ["#zoom-out", ...steps]) {
            views.push(await seen());
            await page.click(button);
        }
        equal(new Set([...views, await seen()]).size, steps.length + 1);
        await scrollTo(page, "#statistics tr:nth-child(70)");
        await page.waitForFunction(() => `${history.state}` === `${scrollPlaces()}`);
        const placed = async () => [await seen(), await topOf(page, "#statistics tr:nth-child(70)")];
        const before = await placed();
        await reader.reload();
        deepEqual(await placed(), before);
        for (const view of views.reverse()) {
            await page.goBack();
            equal(await seen(), view);
        }
        equal(new URL(page.url()).hash, "");
    });

    await visit("the page says why it shows nothing", "game", async (reader, page) => {
        await page.keyboard.type("/checkpoint");
        equal(await reader.text("#search-result"), "Found 1 mark");
        await reader.press("Escape");
        await page.click("#thread-summary");
        await page.click("#hide-threads");
        ok(await page.isVisible("#all-hidden"));
        equal(await reader.text("#tree"), "The threads with zones are all hidden.");
        await page.goto(`${page.url().split("#")[0]}#name=absent`);
        match(await page.innerText("#chosen"), /^absent\s+Esc Close\s+No zone or span in this page has this name\s*$/);
    });
}

await withBrowser(async (open) => {
    const at = (width, colorScheme) => testsIn(open, { viewport: { width, height: 768 }, colorScheme });
    for (const width of [1366, 480]) {
        await testLooks(at(width, "light"));
        await testLooks(at(width, "dark"));
        await testLayout(at(width, "light"));
        await testKeys(at(width, "dark"));
    }
});
