// What a reader sees of a report and does with it, for tests.

// Runs in the page. Notes the texts that each canvas drew last, and where.
export function noteCanvasTexts() {
    const { fillText, scale } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.scale = function (...factors) {
        this.canvas.texts = [];
        scale.apply(this, factors);
    };
    CanvasRenderingContext2D.prototype.fillText = function (text, x, y, ...rest) {
        this.canvas.texts.push({ text, x, y, isDimmed: this.globalAlpha < 1 });
        fillText.call(this, text, x, y, ...rest);
    };
}

export class Reader {
    constructor(page) {
        this.page = page;
    }

    ready = () => this.page.waitForSelector("main:not([aria-busy])");
    text = (selector) => this.page.textContent(selector);
    texts = (selector) => this.page.locator(selector).allTextContents();
    title = () => this.text("#frame-title");
    names = (table) => this.texts(`#${table} .name`);
    omissions = async () => (await this.texts("#omissions li")).join(" ");

    async drawn(canvas = "#timeline-canvas") {
        await this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
        return this.page.locator(canvas).evaluate((found) => found.texts);
    }

    // The labels that are not dimmed, each on a line.
    async labels(canvas) {
        return (await this.drawn(canvas))
            .filter(({ isDimmed }) => !isDimmed)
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
