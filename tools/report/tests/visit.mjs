// Uses report pages as a person would, and prints what each showed as JSON. Usage: visit.mjs PAGE...
import { withBrowser } from "../../tests/browser.mjs";

const texts = (page, selector) => page.locator(selector).allTextContents();
const firstColumn = (page, table) => texts(page, `#${table} td:first-child`);

async function titlesAfter(page, keys) {
    const titles = [await page.textContent("#frame-title")];
    for (const key of keys) {
        await page.keyboard.press(key);
        titles.push(await page.textContent("#frame-title"));
    }
    return titles;
}

async function useTimeline(page) {
    const canvas = page.locator("#timeline");
    const span = async () => Number(await canvas.getAttribute("data-span"));
    await canvas.scrollIntoViewIfNeeded();
    const box = await canvas.boundingBox();
    await page.mouse.move(box.x + 600, box.y + 50);
    const seen = { tooltip: await texts(page, "#tooltip:visible div"), spans: [await span()] };
    await canvas.dispatchEvent("wheel", { deltaY: -100, clientX: 600 });
    seen.spans.push(await span());
    await page.keyboard.press("0");
    seen.spans.push(await span());
    return seen;
}

async function useTables(page) {
    const seen = { byTotal: await firstColumn(page, "statistics"), tree: await firstColumn(page, "tree") };
    await page.click("#statistics th:nth-child(2) button");
    seen.byCalls = await firstColumn(page, "statistics");
    if (seen.tree.length > 0) {
        await page.click("#tree button");
        seen.foldedTree = await firstColumn(page, "tree");
    }
    return seen;
}

function paintedCanvases() {
    return [...document.querySelectorAll("canvas")].filter((canvas) => canvas.width > 0 &&
        canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)).length;
}

await withBrowser(async (open) => {
    const visits = [];
    for (const path of process.argv.slice(2)) {
        const { page, errors, requests } = await open(path, { viewport: { width: 1280, height: 900 } });
        visits.push({
            titles: await titlesAfter(page, ["ArrowRight", "ArrowLeft", "ArrowLeft", "w"]),
            verdict: await page.textContent("#verdict"),
            figures: await texts(page, "#figures dd"),
            frameValues: await texts(page, "#frame-values td"),
            variables: await texts(page, "#variables h3"),
            omissions: await texts(page, "#omissions li"),
            injected: await page.locator("img, #injected").count(),
            ...await useTimeline(page),
            painted: await page.evaluate(paintedCanvases),
            ...await useTables(page),
            errors,
            requests,
        });
    }
    console.log(JSON.stringify(visits));
});
