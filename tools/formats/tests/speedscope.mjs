// Usage: node speedscope.mjs FILE...
// Opens each file in speedscope, and prints as one JSON array what speedscope saves of them.
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { basename } from "node:path";

import { withBrowser } from "../../tests/browser.mjs";

const app = createRequire(import.meta.url).resolve("speedscope/dist/release/index.html");

const saved = await withBrowser(
    async (open) => {
        const results = [];
        for (const path of process.argv.slice(2)) {
            const { page, errors } = await open(app, { viewport: { width: 400, height: 300 } });
            await page.setInputFiles("input[type=file]", path);
            await page.waitForFunction((name) => document.title.includes(name), basename(path));
            const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("Control+s")]);
            results.push({ ...JSON.parse(await readFile(await download.path(), "utf8")), errors });
            await page.close();
        }
        return results;
    },
    ["--enable-unsafe-swiftshader"], // speedscope draws with WebGL, and there may be no GPU
);
console.log(JSON.stringify(saved));
