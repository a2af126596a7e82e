// The capture as the rest of the page sees it, from the documents and the columns.
/* global Kind, FrameList, readColumns, unpackEvents, counted */
/* exported readCapture */

const withKeys = (keys, rows) => rows.map((row) => Object.fromEntries(keys.map((key, i) => [key, row[i]])));

// A list of numbers and texts, by turns. Long names that were cut alike are told apart.
function unpackNames(list) {
    const [names, nameNumbers] = [[], new Map()];
    for (let i = 0; i < list.length; i += 2) {
        const text = list[i + 1] || "(unnamed)";
        names[list[i]] = nameNumbers.has(text) ? `${text} (${list[i]})` : text;
        nameNumbers.set(names[list[i]], list[i]);
    }
    return { names, nameNumbers };
}

class Capture {
    #hues = new Map();
    #threadNames;

    constructor(columns) {
        const [summary, detail] = [columns.summary, columns.detail].map((column) =>
            JSON.parse(column.text(column.bytes.length)),
        );
        Object.assign(
            this,
            summary,
            detail,
            unpackNames(summary.names.concat(detail.names)),
            unpackEvents(columns, detail),
            {
                omissions: summary.omissions.concat(detail.omissions),
                isThinned: detail.held.event < detail.captured.event,
                cutTexts: summary.cutTexts + detail.cutTexts,
                threads: withKeys(["index", "zones", "depth", "active", "wait", "name", "process"], summary.threads),
                statistics: withKeys(
                    [
                        "name",
                        "calls",
                        "cut",
                        "spanTotal",
                        "self",
                        "covered",
                        "mean",
                        "min",
                        "median",
                        "p99",
                        "max",
                        "isSpan",
                    ],
                    summary.statistics,
                ).map((row) => ({ ...row, total: row.covered + row.spanTotal })), // recursion counts once
                tree: withKeys(["level", "name", "calls", "cut", "total", "self"], summary.tree),
                edges: withKeys(["callee", "caller", "calls", "ofCallee", "ofCaller"], summary.edges),
                wholeTime: [summary.firstTime, Math.max(summary.lastTime, summary.firstTime + 1)],
                sites: withKeys(["name", "file", "line"], detail.sites),
                windows: withKeys(["start", "end", "shortest"], detail.windows),
                worst: withKeys(["thread", "number", "busy", "isCut", "isSpike"], summary.findings.worst),
                frameLists: new Map(
                    detail.frameThreads.map((list) => [list[0], new FrameList(list, columns, detail.unit)]),
                ),
            },
        );
        // Where the page opens.
        this.opening = this.findings.sentences.find(({ isGrave, number }) => isGrave && number >= 0) ?? this.worst[0];
        const isOneProcess = new Set(this.threads.map(({ process }) => process)).size === 1;
        this.#threadNames = new Map(
            this.threads.map(({ index, name, process }) => [
                index,
                name && (isOneProcess || !process) ? name : [...new Set([process, name])].filter(Boolean).join(": "),
            ]),
        );
        this.statistics.forEach(({ name }) => this.colourOf(name));
    }

    // Hues a golden angle apart, in order of first use, so that the names seen most are the least alike.
    colourOf(name) {
        if (!this.#hues.has(name)) {
            this.#hues.set(name, `hsl(${(215 + this.#hues.size * 137.5) % 360} 58% 74%)`);
        }
        return this.#hues.get(name);
    }

    threadLabel(index) {
        return this.#threadNames.get(index) ? `${this.#threadNames.get(index)} (thread ${index})` : `Thread ${index}`;
    }

    kindOf(item) {
        return this.rows[this.items.row[item]].kind;
    }

    isCall(item) {
        return this.kindOf(item) === Kind.ZONE || this.kindOf(item) === Kind.SPAN;
    }

    labelOf(item) {
        switch (this.kindOf(item)) {
            case Kind.MARK:
                return this.items.notes.get(item) || "(unnamed)";
            case Kind.DROPPED:
                return `${counted(this.items.notes.get(item), "event")} dropped`;
            case Kind.WAIT:
                return "Off the CPU";
            default:
                return this.names[this.items.name[item]];
        }
    }

    // A name that the statistics lack has no calls.
    figuresOf(name) {
        return this.statistics.find((row) => row.name === name) ?? { calls: 0, covered: 0, self: 0 };
    }

    callsOf(name) {
        const calls = [];
        for (let item = 0; item < this.items.count; item++) {
            if (this.items.name[item] === name && this.isCall(item)) {
                calls.push(item);
            }
        }
        return calls;
    }

    // The duration below which calls are left out of this stretch of time, or 0.
    shortestKept(from, to) {
        const touched = this.windows.filter(({ start, end }) => start <= to && end >= from);
        const isInside =
            touched[0]?.start <= Math.max(from, this.firstTime) && touched[0].end >= Math.min(to, this.lastTime);
        return Math.max(isInside ? 0 : this.shortest, ...touched.map(({ shortest }) => shortest));
    }
}

const readCapture = async () => new Capture(await readColumns());
