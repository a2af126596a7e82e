// The tree of zones merged by path. A search leaves what it finds, and the paths to and from there.
/* global byId, element, count, duration, nameButton, table, shareBar, callsCell */
/* exported showTree */

// Nodes come parent first.
function linkTree(nodes) {
    const path = [];
    nodes.forEach((node, i) => {
        path[node.level] = node;
        Object.assign(node, { number: i + 1, parent: path[node.level - 1], root: path[0] });
    });
}

// Chooses the nodes that the search leaves, and opens the larger ones until the first screens are full.
function searchTree(capture, view) {
    const [FIRST_ROWS, OPEN_SHARE] = [150, 0.02];
    const { matches, hidden, isSearching } = view;
    for (const node of capture.tree) {
        const isMatch = node.level > 0 && matches(capture.names[node.name]);
        const isInMatch = isMatch || node.parent?.isInMatch;
        Object.assign(node, { isMatch, isInMatch, leadsToMatch: false, childCount: 0 });
    }
    const isLeft = (node) => !hidden.has(node.root.name) && (node.isInMatch || node.leadsToMatch);
    for (const node of [...capture.tree].reverse()) {
        if (node.parent && isLeft(node)) {
            node.parent.childCount++;
            node.parent.leadsToMatch ||= node.isMatch || node.leadsToMatch;
        }
    }
    const nodes = capture.tree.filter(isLeft);
    let rows = nodes.filter((node) => node.level === 0).length;
    for (const node of nodes) {
        node.startsOpen =
            (node.parent?.startsOpen ?? true) &&
            (isSearching
                ? node.leadsToMatch && rows < 4 * FIRST_ROWS
                : node.total >= OPEN_SHARE * node.root.total && rows + node.childCount <= FIRST_ROWS);
        rows += node.startsOpen ? node.childCount : 0;
    }
    return nodes;
}

function whyEmpty(capture, { isSearching }) {
    if (capture.tree.some((node) => node.isMatch)) {
        return `The threads with ${isSearching ? "matches" : "zones"} are all hidden.`;
    }
    return isSearching ? "No zone here matches." : "No zones.";
}

function showTree(capture, view) {
    const OTHER_THREADS = 2 ** 32 - 1; // as in tree.h
    let nodes = [];

    const rootLabel = ({ name }) => (name === OTHER_THREADS ? "All other threads" : capture.threadLabel(name));

    // The address has the numbers of the nodes that were opened, and negated of those closed. A search has its own.
    const foldsKey = () => (view.isSearching ? "found" : "tree");

    function toggle({ number, isOpen, startsOpen }) {
        const others = view.numbers(foldsKey()).filter((other) => Math.abs(other) !== number);
        view.go({ [foldsKey()]: isOpen === startsOpen ? [...others, isOpen ? -number : number] : others });
    }

    function label(node) {
        const twisty = element(node.childCount > 0 ? "button" : "span", { className: "twisty" });
        if (node.childCount > 0) {
            Object.assign(twisty, {
                textContent: node.isOpen ? "▾" : "▸",
                ariaExpanded: node.isOpen,
                ariaLabel: "Children",
                onclick: () => toggle(node),
            });
        }
        const name = node.level > 0 ? nameButton(capture, view, node.name) : element("b", {}, rootLabel(node));
        const made = element(
            "span",
            { className: "path", title: `Level ${count(node.level)}` },
            twisty,
            view.isSearching && node.isMatch ? element("mark", {}, name) : name,
        );
        made.style.setProperty("--level", node.level);
        return made;
    }

    function draw() {
        const folds = new Set(view.numbers(foldsKey()));
        for (const node of nodes) {
            node.isOpen = node.startsOpen ? !folds.has(-node.number) : folds.has(node.number);
            node.isShown = node.level === 0 || (node.parent.isShown && node.parent.isOpen);
        }
        const shown = nodes.filter((node) => node.isShown);
        byId("tree").style.setProperty("--depth", Math.max(1, ...shown.map((node) => node.level)));
        const rows = shown.map((node) => [
            label(node),
            duration(node.total),
            node.level > 0 ? duration(node.self) : "",
            node.level > 0 ? callsCell(node) : "",
            shareBar(node.total, node.root.total),
        ]);
        byId("tree").replaceChildren(
            rows.length > 0
                ? table(["Path", "Total", "Self", "Calls", "Share of thread"], rows)
                : element("p", {}, whyEmpty(capture, view)),
        );
    }

    linkTree(capture.tree);
    view.watch(["search", "hide"], () => {
        nodes = searchTree(capture, view);
    });
    view.watch(["search", "hide", "tree", "found"], draw);
}
