// What the reader has chosen. The address holds all of it, so a link, a reload and Back give the same view.
// The history also holds how far things were scrolled.
/* global hideTooltip, keepingFocus, scrollPlaces, scrollBackTo */
/* exported View */

// The range that shows a stretch of time with a little around it.
function around(start, end) {
    const margin = Math.max(0.02 * (end - start), 10);
    return [start - margin, end + margin];
}

class View {
    #capture;
    #address = new URLSearchParams(location.hash.slice(1));
    #watchers = [];
    #timer = 0;
    #adjusted = null; // the key that the latest change adjusted, if it was a small step

    constructor(capture) {
        this.#capture = capture;
        history.scrollRestoration = "manual";
        addEventListener("scroll", () => this.#recordSoon(), { capture: true });
        addEventListener("popstate", ({ state }) => {
            clearTimeout(this.#timer);
            this.#show(new URLSearchParams(location.hash.slice(1)));
            scrollBackTo(state);
        });
    }

    // Calls `update` now, and whenever one of these keys of the address changes.
    watch(keys, update) {
        this.#watchers.push({ keys, update });
        update();
    }

    #show(address, adjusted = null) {
        const before = this.#address;
        this.#address = address;
        this.#adjusted = adjusted;
        hideTooltip();
        keepingFocus(() => {
            for (const { keys, update } of this.#watchers) {
                if (keys.some((key) => before.get(key) !== address.get(key))) {
                    update();
                }
            }
        });
    }

    #changed(changes) {
        const address = new URLSearchParams(this.#address);
        if ("frame" in changes) {
            address.delete("stretch");
        }
        for (const [key, value] of Object.entries(changes)) {
            const text = Array.isArray(value) ? value.map(Math.round).join("_") : String(value ?? "");
            if (text === "") {
                address.delete(key);
            } else {
                address.set(key, text);
            }
        }
        return address;
    }

    #record(method) {
        clearTimeout(this.#timer);
        if (`${this.#address}` !== `${new URLSearchParams(location.hash.slice(1))}`) {
            history[method](scrollPlaces(), "", `#${this.#address}`);
        } else if (`${history.state}` !== `${scrollPlaces()}`) {
            history.replaceState(scrollPlaces(), "");
        }
    }

    // Browsers limit how often the history may change, so this waits for a pause.
    #recordSoon() {
        clearTimeout(this.#timer);
        this.#timer = setTimeout(() => this.#record("replaceState"), 100);
    }

    // A step that Back undoes.
    go(changes, adjusted = null) {
        this.#record("replaceState");
        this.#show(this.#changed(changes), adjusted);
        this.#record("pushState");
    }

    // One of many small steps. Back undoes a run of them that have the same first key.
    adjust(changes) {
        const [key] = Object.keys(changes);
        if (key === this.#adjusted) {
            this.#show(this.#changed(changes), key);
            this.#recordSoon();
        } else if (`${this.#changed(changes)}` !== `${this.#address}`) {
            this.go(changes, key);
        }
    }

    get isAdjusting() {
        return this.#adjusted !== null;
    }

    // The chart follows, if the frame is out of its sight. `stretch` is the place of a finding that follows the frame.
    openFrame({ thread, number }, stretch = null) {
        const [from, to] = this.chart;
        const left = Math.max(1, Math.min(number - (to - from) / 2, this.frames.total + 1 - (to - from)));
        const chart = number >= from && number < to ? this.#range("chart") : [left, left + to - from];
        this.go({
            thread: this.#capture.frameLists.size > 1 ? thread : null,
            frame: number,
            stretch,
            time: null,
            call: null,
            chart: thread === this.frames.thread ? chart : null,
        });
    }

    showTime(start, end, changes = {}) {
        this.go({ time: around(start, end), ...changes });
    }

    toggleName(name) {
        this.go({ name: name === this.name ? null : this.#capture.names[name] });
    }

    // Anyone can type an address, so each getter passes over what makes no sense.
    numbers(key) {
        return (this.#address.get(key)?.match(/-?\d{1,18}/g) ?? []).map(Number);
    }

    #range(key) {
        const [from, to] = this.numbers(key);
        return from < to ? [from, to] : undefined;
    }

    // Those of one thread, as each numbers its own. Undefined if the capture has no frames.
    get frames() {
        const { frameLists, opening } = this.#capture;
        return frameLists.get(this.numbers("thread")[0]) ?? frameLists.get(opening?.thread);
    }

    get frameNumber() {
        const { opening, worst } = this.#capture;
        const first = [opening, ...worst].find((each) => each?.thread === this.frames?.thread);
        return this.numbers("frame")[0] ?? first?.number ?? 1;
    }

    // A finding between the frames, if one is open in place of a frame.
    get stretch() {
        const { opening, findings } = this.#capture;
        const open = this.#address.has("frame") ? findings.sentences[this.numbers("stretch")[0]] : opening;
        return open?.start === undefined ? undefined : open;
    }

    // Undefined if the page has no frame of that number.
    get frame() {
        return this.stretch ? undefined : this.frames?.withNumber(this.frameNumber);
    }

    // The frame's start and end, or else a stretch that it lies in, or else the whole capture.
    get frameTime() {
        const [{ frames, frameNumber: number }, { firstTime, lastTime }] = [this, this.#capture];
        const open = this.stretch ?? this.frame;
        if (open) {
            return [open.start, open.end];
        }
        const next = number >= 1 && number <= frames?.total ? frames.placeOf(number) : NaN;
        return [frames?.at(next - 1)?.start ?? firstTime, frames?.at(next)?.end ?? lastTime];
    }

    get time() {
        return this.#range("time") ?? around(...this.frameTime);
    }

    // The frame numbers that the charts show, from the first up to the second.
    get chart() {
        return this.#range("chart") ?? [1, this.frames.total + 1];
    }

    // The times that the plots show.
    get plots() {
        return this.#range("plots") ?? this.#capture.wholeTime;
    }

    get nameText() {
        return this.#address.get("name") ?? "";
    }

    // Undefined if none is chosen, or the page has no such name.
    get name() {
        return this.#capture.nameNumbers.get(this.nameText);
    }

    // The item that the timeline reads out.
    get call() {
        return this.numbers("call").find((item) => item >= 0 && item < this.#capture.items.count);
    }

    get search() {
        return this.#address.get("search") ?? "";
    }

    get isSearching() {
        return this.search.trim() !== "";
    }

    // A test of a name's text.
    get matches() {
        const wanted = this.search.trim().toLowerCase();
        return (text) => text.toLowerCase().includes(wanted);
    }

    get hidden() {
        return new Set(this.numbers("hide"));
    }
}
