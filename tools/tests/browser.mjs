// Headless Chromium for tests: the one on PATH, or that CHROMIUM names. Pages can load local files only.
//
//     await withBrowser(async (open) => {
//         const { page, errors, requests } = await open("report.html");
//         ...
//     });
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

function findChromium() {
    const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
    const found = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
    if (found === undefined) {
        throw new Error("chromium is not on PATH; run `make setup test`, or set CHROMIUM");
    }
    return found;
}

// `errors` collects the page's uncaught exceptions, and `requests` the addresses that it was refused.
async function openPage(browser, path, pageOptions = {}) {
    const page = await browser.newPage(pageOptions);
    const errors = [];
    const requests = [];
    page.setDefaultTimeout(120_000);
    page.on("pageerror", (error) => errors.push(String(error)));
    await page.route(/^(?!file:|data:|blob:)/, (route) => {
        requests.push(route.request().url());
        return route.abort();
    });
    await page.goto(pathToFileURL(path).href);
    return { page, errors, requests };
}

export async function withBrowser(use, extraArguments = []) {
    const browser = await chromium.launch({
        executablePath: findChromium(),
        args: ["--disable-quic", "--disable-background-networking", "--disable-component-update", ...extraArguments],
    });
    try {
        return await use((path, pageOptions) => openPage(browser, path, pageOptions));
    } finally {
        await browser.close();
    }
}
