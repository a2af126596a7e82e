// What a reader sees of a report and does with it, for tests.
import { deepEqual } from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

// Runs in the page. Notes the texts that each canvas drew last, and where.
function noteCanvasTexts() {
    const { fillText, scale } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.scale = function (...factors) {
        this.canvas.texts = [];
        scale.apply(this, factors);
    };
    CanvasRenderingContext2D.prototype.fillText = function (text, x, y, ...rest) {
        this.canvas.texts.push({ text, x, y, colour: this.fillStyle, opacity: this.globalAlpha });
        fillText.call(this, text, x, y, ...rest);
    };
}

class Reader {
    constructor(page) {
        this.page = page;
    }

    ready = () => this.page.waitForSelector("main:not([aria-busy])");
    text = (selector) => this.page.textContent(selector);
    texts = (selector) => this.page.locator(selector).allTextContents();
    title = () => this.text("#frame-title");
    names = (table) => this.texts(`#${table} .name`);
    rows = (holder) =>
        this.page.$$eval(`${holder} tbody tr`, (rows) =>
            rows.map(({ cells }) => [...cells].map((cell) => cell.textContent).join("|")),
        );
    omissions = async () => (await this.texts("#omissions li")).join(" ");

    async drawn(canvas = "#timeline-canvas") {
        await this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
        return this.page.locator(canvas).evaluate((found) => found.texts);
    }

    // The labels that are not dimmed, each on a line.
    async labels(canvas) {
        return (await this.drawn(canvas))
            .filter(({ opacity }) => opacity === 1)
            .map(({ text }) => text)
            .join("\n");
    }

    // Moves the pointer to the first label that matches, or beside it.
    async pointAt(pattern, canvas = "#timeline-canvas", [right, down] = [2, 0]) {
        await this.page.locator(canvas).scrollIntoViewIfNeeded();
        const { x, y } = (await this.drawn(canvas)).find(({ text }) => pattern.test(text));
        const box = await this.page.locator(canvas).boundingBox();
        await this.page.mouse.move(box.x + x + right, box.y + y + down);
        return this.texts("#tooltip:visible div");
    }

    async click() {
        await this.page.mouse.down();
        await this.page.mouse.up();
    }

    async press(...keys) {
        for (const key of keys) {
            await this.page.keyboard.press(key);
        }
    }

    async goToFrame(number) {
        await this.page.fill("#frame-number", String(number));
        await this.press("Enter");
    }

    async reload() {
        await this.page.reload();
        await this.ready();
    }
}

// Gives a function that declares a test of one page, which must raise no error and make no request.
export function testsIn(open, options = { viewport: { width: 1280, height: 900 } }) {
    return (title, name, use) =>
        test(`${title} (${options.viewport.width} wide)`, async () => {
            const path = join(process.argv[2], `${name}.html`);
            const { page, errors, requests } = await open(path, { ...options, initScript: noteCanvasTexts });
            const reader = new Reader(page);
            await reader.ready();
            await use(reader, page);
            deepEqual([errors, requests], [[], []]);
            await page.close();
        });
}
