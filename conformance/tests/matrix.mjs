// Uses the page that test_matrix.py wrote as a reader would. Usage: matrix.mjs PAGE COUNT_OF_NEW_FAILURES
import assert from "node:assert/strict";

import axe from "axe-core";

import { withBrowser } from "../../tools/tests/browser.mjs";

const [path, newCount] = process.argv.slice(2);
const counts = `${newCount} new, 2 known`;

// Returns the text of what the address names, whose top must be on the screen and under nothing.
async function arrive(page) {
    const target = page.locator(":target");
    assert.ok(await target.evaluate((element) => {
        const { left, top, width } = element.getBoundingClientRect();
        return element.contains(document.elementFromPoint(left + width / 2, top + 3));
    }), `${page.url()} is out of sight`);
    return (await target.innerText()).replaceAll("\u00a0", " ");
}

async function follow(page, link) {
    await link.first().click();
    return arrive(page);
}

async function followLinks(page) {
    await page.goto(`${page.url()}#FIELD-1`);
    assert.match(await arrive(page), /MUST reject a group/);
    const cases = await follow(page, page.locator(":target td").getByRole("link", { name: counts }));
    assert.match(cases, new RegExp(`^FIELD-1, failures: ${counts}\n<i>\n[^]*\n${newCount} new\n[^]*\n1 known\n`));
    assert.match(cases, /\n1 known: <b>waits<\/b> for a+\n/);
    assert.match(await follow(page, page.locator(":target li a")), /^(events2:[^:]+): [^]*--filter='\1\$'/);
    const cause = page.locator(":target").getByRole("link", { name: "cause", exact: true });
    assert.match(await follow(page, cause), /^Cause 1, wrong acceptance/);
    await page.locator(":target ~ details summary").first().click();
    assert.match(await page.locator("details[open]").innerText(), /Input, \d+ bytes/);
    assert.match(await follow(page, page.locator(":target + p a")), /^FIELD-1 A reader MUST/);
    assert.match(await follow(page, page.locator(".Level").getByText(new RegExp(`^failed: ${newCount}`))), /^rejects.*: /);
    assert.match(await follow(page, page.getByText(`FAILED: ${counts}`)), /^Failures by level/);
}

function faultsOfPage() {
    const all = (selector) => [...document.querySelectorAll(selector)];
    return {
        deadLinks: all("a").filter((link) => !document.getElementById(link.hash.slice(1))).map(String),
        repeatedIds: all("[id]").filter((each) => document.getElementById(each.id) !== each).map(({ id }) => id),
        tooWide: all("html, pre, td").filter((each) => each.scrollWidth > each.clientWidth + 1).map(String),
    };
}

await withBrowser(async (open) => {
    for (const width of [1366, 480]) {
        for (const colorScheme of ["light", "dark"]) {
            const { page, requests } = await open(path, { viewport: { width, height: 768 }, colorScheme });
            await followLinks(page);
            assert.deepEqual(await page.evaluate(faultsOfPage), { deadLinks: [], repeatedIds: [], tooWide: [] });
            await page.evaluate(axe.source);
            const { violations } = await page.evaluate(() => window.axe.run());
            assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), []);
            assert.deepEqual(requests, []);
        }
    }
});
