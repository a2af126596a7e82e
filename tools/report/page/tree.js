// The tree of zones merged by path. A search leaves the paths that lead to what it finds.
/* global byId, element, count, duration, nameButton, table, shareBar, redrawKeepingFocus, callsCell */
/* exported showTree */

// Nodes come parent first.
function linkTree(nodes) {
    const path = [];
    for (const node of nodes) {
        path[node.level] = node;
        Object.assign(node, { parent: path[node.level - 1], root: path[0] });
    }
}

// Chooses the nodes that the search leaves, and opens the larger ones until the first screens are full.
function searchTree(capture, view) {
    const [FIRST_ROWS, OPEN_SHARE] = [150, 0.02];
    const [{ matches, hidden }, isSearch] = [view, view.search.trim() !== ""];
    capture.tree.forEach((node) => Object.assign(node, { childCount: 0 }));
    const nodes = [...capture.tree]
        .reverse()
        .filter((node) => {
            const isLeft =
                !hidden.has(node.root.name) &&
                (node.childCount > 0 || (node.level > 0 && matches(capture.names[node.name])));
            if (isLeft && node.parent) {
                node.parent.childCount++;
            }
            return isLeft;
        })
        .reverse();
    let rows = nodes.filter((node) => node.level === 0).length;
    for (const node of nodes) {
        node.isOpen =
            (node.parent?.isOpen ?? true) &&
            (isSearch
                ? rows < 4 * FIRST_ROWS
                : node.total >= OPEN_SHARE * node.root.total && rows + node.childCount <= FIRST_ROWS);
        rows += node.isOpen ? node.childCount : 0;
    }
    return nodes;
}

function showTree(capture, view) {
    const OTHER_THREADS = 2 ** 32 - 1; // as in tree.h
    let nodes = [];

    const rootLabel = ({ name }) => (name === OTHER_THREADS ? "All other threads" : capture.threadLabel(name));

    function label(node) {
        const twisty = element(node.childCount > 0 ? "button" : "span", { className: "twisty" });
        if (node.childCount > 0) {
            Object.assign(twisty, {
                textContent: node.isOpen ? "▾" : "▸",
                ariaExpanded: node.isOpen,
                ariaLabel: "Children",
            });
            twisty.onclick = () => {
                node.isOpen = !node.isOpen;
                draw();
            };
        }
        const made = element(
            "span",
            { className: "path", title: `Level ${count(node.level)}` },
            twisty,
            node.level > 0 ? nameButton(capture, view, node.name) : element("b", {}, rootLabel(node)),
        );
        made.style.setProperty("--level", node.level);
        return made;
    }

    function draw() {
        const shown = nodes.filter(
            (node) => (node.isShown = node.level === 0 || (node.parent.isShown && node.parent.isOpen)),
        );
        byId("tree").style.setProperty("--depth", Math.max(1, ...shown.map((node) => node.level)));
        const rows = shown.map((node) => [
            label(node),
            duration(node.total),
            node.level > 0 ? duration(node.self) : "",
            node.level > 0 ? callsCell(node) : "",
            shareBar(node.total, node.root.total),
        ]);
        redrawKeepingFocus(
            byId("tree"),
            rows.length > 0
                ? table(["Path", "Total", "Self", "Calls", "Share of thread"], rows)
                : element("p", {}, view.search ? "No name here matches." : "No zones."),
        );
    }

    linkTree(capture.tree);
    view.watch(["search", "hide"], () => {
        nodes = searchTree(capture, view);
        draw();
    });
}
