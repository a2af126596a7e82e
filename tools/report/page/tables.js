// The tables: statistics, tree, threads, and those that explain one frame.
/* global data, byId, element, count, duration, real, nameText, threadLabel, nameColour */
/* exported showStatistics, showTree, showThreads, showFrameTables */

function table(headings, rows) {
    const cells = (tag, contents) => element("tr", {}, ...contents.map((content) => element(tag, {}, content)));
    const body = element("tbody", {});
    rows.forEach((row) => body.append(cells("td", row)));
    return element("table", {}, element("thead", {}, cells("th", headings)), body);
}

function zoneName(name) {
    const swatch = element("span", { className: "swatch" });
    swatch.style.background = nameColour(name);
    return element("span", { title: name }, swatch, nameText(name));
}

function share(part, whole) {
    const percent = `${(whole > 0 ? 100 * part / whole : 0).toFixed(1)}%`;
    const bar = element("span", { className: "share" }, percent);
    bar.style.setProperty("--share", percent);
    return bar;
}

function showStatistics() {
    const FIRST_ROWS = 100;
    const rows = data.statistics.map(([name, calls, total, self, covered, min, median, p99, max]) =>
        [name, calls, covered, total, self, total / calls, min, median, p99, max]);
    const headings = ["Name", "Calls", "Share", "Total", "Self", "Mean", "Min", "Median", "p99", "Max"];
    const printers = [zoneName, count, (time) => share(time, data.activeTime)];
    let [column, isFalling, limit] = [headings.indexOf("Total"), true, FIRST_ROWS];

    function sortBy(chosen) {
        isFalling = chosen === column ? !isFalling : chosen > 0;
        column = chosen;
        draw();
        byId("statistics").querySelector("[aria-sort] button").focus();
    }

    function draw() {
        const wanted = byId("filter").value.toLowerCase();
        const compare = column === 0 ? new Intl.Collator("en", { numeric: true }).compare : (a, b) => a - b;
        const shown = rows.filter(([name]) => name.toLowerCase().includes(wanted))
            .sort((a, b) => compare(a[column], b[column]) * (isFalling ? -1 : 1));
        const made = table(
            headings.map((heading, i) => element("button", { onclick: () => sortBy(i) }, heading)),
            shown.slice(0, limit).map((row) => row.map((cell, i) => (printers[i] ?? duration)(cell))));
        made.querySelectorAll("th")[column].setAttribute("aria-sort", isFalling ? "descending" : "ascending");
        byId("statistics").replaceChildren(made);
        Object.assign(byId("more"), { hidden: shown.length <= limit, textContent: `Show all ${count(shown.length)}` });
    }

    byId("filter").oninput = draw;
    byId("more").onclick = () => {
        limit = Infinity;
        draw();
    };
    draw();
}

// Nodes come parent first. The larger ones start open, until the first screens are full.
function unpackTree() {
    const [FIRST_ROWS, OPEN_SHARE] = [150, 0.02];
    const path = [];
    const nodes = data.tree.map(([level, name, calls, total, self]) => {
        path[level] = { level, name, calls, total, self, parent: path[level - 1], childCount: 0 };
        path[level].root = path[0];
        if (level > 0) {
            path[level - 1].childCount++;
        }
        return path[level];
    });
    let rows = nodes.filter((node) => node.level === 0).length;
    for (const node of nodes) {
        node.isOpen = (node.parent?.isOpen ?? true) && node.total >= OPEN_SHARE * node.root.total &&
            rows + node.childCount <= FIRST_ROWS;
        rows += node.isOpen ? node.childCount : 0;
    }
    return nodes;
}

function showTree() {
    const nodes = unpackTree();

    function label(node, focused) {
        const twisty = element(node.childCount > 0 ? "button" : "span", { className: "twisty" });
        if (node.childCount > 0) {
            Object.assign(twisty, { textContent: node.isOpen ? "▾" : "▸", ariaExpanded: node.isOpen, ariaLabel: "Children" });
            twisty.classList.toggle("focused", node === focused);
            twisty.onclick = () => {
                node.isOpen = !node.isOpen;
                draw(node);
            };
        }
        const made = element("span", {}, twisty, node.level > 0 ? zoneName(node.name) : element("b", {}, threadLabel(node.name)));
        made.style.paddingLeft = `${16 * Math.min(node.level, 24)}px`;
        return made;
    }

    function draw(focused) {
        for (const node of nodes) {
            node.isShown = node.level === 0 || (node.parent.isShown && node.parent.isOpen);
        }
        byId("tree").replaceChildren(table(["Path", "Calls", "Share of thread", "Total", "Self"],
            nodes.filter((node) => node.isShown).map((node) => [
                label(node, focused), node.level > 0 ? count(node.calls) : "", share(node.total, node.root.total),
                duration(node.total), node.level > 0 ? duration(node.self) : ""])));
        byId("tree").querySelector(".focused")?.focus();
    }

    draw();
}

function showThreads() {
    byId("threads").append(table(["Thread", "Zones", "Depth", "Share of capture", "Active", "Off the CPU"],
        data.threads.map((thread) => [threadLabel(thread.index), count(thread.zones), count(thread.depth),
            share(thread.active, data.length), duration(thread.active), thread.wait > 0 ? duration(thread.wait) : ""])));
}

// Nothing if there are no rows. Says how many of `total` are missing.
function partialTable(headings, rows, total) {
    const rest = element("p", { className: "quiet small" }, total > rows.length ? `and ${count(total - rows.length)} more` : "");
    return rows.length > 0 ? [table(headings, rows), rest] : [];
}

function showFrameTables({ grown = [], grownCount, variables = [], variableCount, marks = [], markCount }) {
    byId("grown").replaceChildren(...partialTable(
        ["Zones that grew", "Growth", "Self time", "Typical", "Calls", "Typical"],
        grown.map((zone) => [zoneName(zone.name), `+${duration(zone.growth)}`, duration(zone.self),
            duration(zone.typicalSelf), count(zone.calls), count(zone.typicalCalls)]), grownCount));
    byId("frame-values").replaceChildren(
        ...partialTable(["Variables", "In this frame", "Mean"], variables.map(({ name, last, mean }) =>
            [nameText(name), last, Number.isFinite(mean) ? real(Number(mean.toPrecision(4))) : ""]), variableCount),
        ...partialTable(["Marks", "Count"], marks.map((mark) => [nameText(mark.name), count(mark.count)]), markCount));
}
