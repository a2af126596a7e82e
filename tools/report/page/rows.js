// A row is a list of items, by their numbers, in order of time. No two of them overlap.
/* exported firstWhere, firstEndingAfter, itemNear, sortIntoRows */

// The first place from `low` on where the test holds, which it then does up to `high`.
function firstWhere(low, high, test) {
    while (low < high) {
        const middle = (low + high) >>> 1;
        if (test(middle)) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

const firstEndingAfter = (items, row, time, low = 0) => firstWhere(low, row.length, (i) => items.end[row[i]] >= time);

// The item nearest to the time, if it is within `reach`.
function itemNear(items, row, time, reach) {
    const distance = (item) => Math.max(0, items.start[item] - time, time - items.end[item]);
    const place = firstEndingAfter(items, row, time);
    return [row[place], row[place - 1]]
        .filter((item) => distance(item) <= reach)
        .sort((a, b) => distance(a) - distance(b))[0];
}

// Sorts the items that pass the test by their row, and keeps their order. Returns a function that gives a row.
function sortIntoRows(items, rowCount, test) {
    const ends = new Uint32Array(rowCount + 1);
    for (let item = 0; item < items.count; item++) {
        ends[items.row[item] + 1] += test(item) ? 1 : 0;
    }
    for (let row = 0; row < rowCount; row++) {
        ends[row + 1] += ends[row];
    }
    const order = new Uint32Array(ends[rowCount]);
    for (let item = 0; item < items.count; item++) {
        if (test(item)) {
            order[ends[items.row[item]]++] = item;
        }
    }
    return (row) => order.subarray(ends[row - 1] ?? 0, ends[row]);
}
